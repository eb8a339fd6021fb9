package rankine.hydro.boundary;

import rankine.linalg.Vector;

/** What the boundary's passes read at one stage of a step. The passes are bound to it once. */
final class Stage {
  Vector position;
  Vector velocity;

  /** The force before the solve, and the acceleration after it. */
  Vector result;

  /** Of the attempt. */
  double start;

  double length;

  /** How far through the attempt the stage lies. */
  double share;

  /** The weight of the stage's power in the attempt's work. */
  double duration;

  Stage(Vector any) {
    position = any;
    velocity = any;
    result = any;
  }

  double time() {
    return start + share * length;
  }
}
