package rankine.io.probe;

import java.util.Arrays;

/** A point at which the fields are read, and where this rank last found it. */
final class SamplePoint {
  /** In place of a zone: the point is another rank's, or outside the mesh. */
  static final int NOWHERE = -1;

  /** Its position; for a moving point, the one at which it was last sought. */
  final double[] place;

  /**
   * The position as the user knows it. On a periodic mesh, its {@link #place} is an image of this.
   */
  final double[] origin;

  /** The translation from its origin to its place. */
  double[] shift;

  /** Whether it keeps its zone and its reference point, and so moves with the material. */
  final boolean moving;

  /** The point of which it is an image; else itself. */
  SamplePoint original = this;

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
    shift = new double[place.length];
    origin = place.clone();
  }

  /** Puts it at a position as the user knows it, and seeks the image after that translation. */
  void moveTo(double[] position, double[] translation) {
    shift = translation;
    System.arraycopy(position, 0, origin, 0, origin.length);
    Arrays.setAll(place, c -> position[c] + translation[c]);
  }

  /** A fixed point, that translation away from its origin. */
  SamplePoint image(double[] translation) {
    SamplePoint image = new SamplePoint(origin, false);
    image.moveTo(origin, translation);
    image.original = this;
    return image;
  }

  /** Takes over the place of one of its images, and where that was found. */
  void become(SamplePoint image) {
    moveTo(origin, image.shift);
    zone = image.zone;
    reference = image.reference;
    unknowns = image.unknowns;
    faces = image.faces;
    isHeld = true;
  }

  /** Whether this rank has a zone for it. */
  boolean isHere() {
    return zone != NOWHERE;
  }
}
