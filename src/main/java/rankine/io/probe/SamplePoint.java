package rankine.io.probe;

/** A point at which the fields are read, and where this rank last found it. */
final class SamplePoint {
  /** In place of a zone: the point is another rank's, or outside the mesh. */
  static final int NOWHERE = -1;

  /** For one that moves, where it was when it was last sought. */
  final double[] place;

  /** Whether it keeps its zone and its reference point, and so moves with the material. */
  final boolean moving;

  int zone = NOWHERE;
  double[] reference = {};

  /**
   * Its zone's, as of the last reading; see {@link
   * rankine.device.kernel.ProbeKernels.CandidateZones#read}.
   */
  double[] unknowns = {};

  /** Those that it lies on; see {@link ReferenceZone#faces}. */
  int faces;

  /** Whether any rank held it at the last reading. */
  boolean isHeld;

  SamplePoint(double[] place, boolean moving) {
    this.place = place.clone();
    this.moving = moving;
  }

  /** Whether this rank has a zone for it. */
  boolean isHere() {
    return zone != NOWHERE;
  }
}
