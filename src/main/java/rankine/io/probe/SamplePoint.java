package rankine.io.probe;

/** A point at which the fields are read, and where this rank last found it. */
final class SamplePoint {
  /** In place of a zone: the point is another rank's, or outside the mesh. */
  static final int NOWHERE = -1;

  /** Its position; for a moving point, the one at which it was last sought. */
  final double[] place;

  /** Whether it keeps its zone and its reference point, and so moves with the material. */
  final boolean moving;

  int zone = NOWHERE;
  double[] reference = {};

  /**
   * The unknowns of its zone, as of the last reading; see {@link
   * rankine.device.kernel.ProbeKernels.CandidateZones#read}.
   */
  double[] unknowns = {};

  /** The faces that it lies on; see {@link ReferenceZone#faces}. */
  int faces;

  /** Whether any rank held it at the last reading. */
  boolean isHeld;

  /** Whether it takes the nearest point of the mesh where no zone holds its place. */
  boolean clings;

  /** How far that nearest point is from its place; 0 where a zone holds the place. */
  double gap;

  SamplePoint(double[] place, boolean moving) {
    this.place = place.clone();
    this.moving = moving;
  }

  /** Whether this rank has a zone for it. */
  boolean isHere() {
    return zone != NOWHERE;
  }
}
