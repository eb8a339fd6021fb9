package rankine.hydro;

import rankine.linalg.Vector;

/** The unknowns, or their rates of change. */
public record State(Vector position, Vector velocity, Vector energy) {
  /** this = base + dt × rate. */
  public void advance(State base, double dt, State rate) {
    position.combine(base.position, dt, rate.position);
    velocity.combine(base.velocity, dt, rate.velocity);
    energy.combine(base.energy, dt, rate.energy);
  }
}
