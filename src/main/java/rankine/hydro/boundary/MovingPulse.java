package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rankine.mesh.Bounds;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Interval;

/**
 * Keeps a step from hiding a pulse of a formula in place and time, wherever in a box it is.
 * Bisection on interval bounds finds the places of the formula's extremes in the step. There its
 * values at the step's start, middle and end, which the stages see, must span nearly all that it
 * does. A jump that sweeps past hides nothing, and so costs no steps.
 *
 * <p>That takes about a thousand bounds. So stretches of many steps are tried first, and
 * remembered. They lie on a fixed grid of times, so that a restart takes the same steps.
 */
final class MovingPulse {
  /** The share of the formula's whole range that may hide between those three values. */
  private static final double HIDDEN = 0.05;

  /** The halvings of the box along each axis. */
  private static final int HALVINGS = 16;

  /** A step is cut by this factor until nothing hides, but only so often. */
  private static final double CUT = 0.6;

  private static final int MOST_CUTS = 30;

  /** Stretches are so many doublings longer than the step. */
  private static final int FEWEST_DOUBLINGS = 3;

  private static final int MOST_DOUBLINGS = 9;

  /** The last that was tried of each length, by its exponent. */
  private final Map<Integer, Stretch> stretches = new HashMap<>();

  private final Formula formula;
  private final Interval[] box;
  private final double allowed;

  private record Stretch(double start, boolean isCalm) {}

  private MovingPulse(Formula formula, Interval[] box) {
    this.formula = formula;
    this.box = box;
    allowed = HIDDEN * bounds(box, 0, Double.POSITIVE_INFINITY).width();
  }

  /** One for each bounded part of a formula that mixes place and time. Time follows the axes. */
  static Stream<MovingPulse> in(Formula formula, Bounds bounds) {
    Interval[] box = new Interval[bounds.low().length];
    Arrays.setAll(box, c -> new Interval(bounds.low()[c], bounds.high()[c]));
    return formula.curvedPartsIn(box.length, 64).stream()
        .map(part -> new MovingPulse(part, box))
        .filter(pulse -> pulse.allowed > 0 && Double.isFinite(pulse.allowed));
  }

  private Interval bounds(Interval[] place, double from, double to) {
    Interval[] event = Arrays.copyOf(place, place.length + 1);
    event[place.length] = new Interval(from, to);
    return formula.bounds(event);
  }

  /** The longest step from that time, up to that length. */
  double longest(double time, double dt) {
    for (int doublings = MOST_DOUBLINGS; doublings >= FEWEST_DOUBLINGS; doublings--) {
      if (isCalm(time, Math.getExponent(dt) + doublings)) {
        return dt;
      }
    }
    double step = dt;
    for (int cuts = 0; cuts < MOST_CUTS && isNear(time, step); cuts++) {
      step *= CUT;
    }
    return step;
  }

  /**
   * Whether nothing hides in two spans round the stretch with that time, nor therefore in a step
   * from there. They share no stage's time, so a brief pulse that one happens to see hides in the
   * other.
   */
  private boolean isCalm(double time, int exponent) {
    double length = Math.scalb(1.0, exponent);
    double start = Math.floor(time / length) * length;
    Stretch known = stretches.get(exponent);
    if (known == null || known.start != start) {
      known =
          new Stretch(
              start,
              shows(start - 0.2 * length, 1.7 * length)
                  && shows(start - 0.3 * length, 2.1 * length));
      stretches.put(exponent, known);
    }
    return known.isCalm;
  }

  /** Bisection can go astray in a long span, so the values that it finds must reach the bounds. */
  private boolean shows(double time, double span) {
    Interval whole = bounds(box, time, time + span);
    if (whole.width() <= allowed) {
      return true;
    }
    List<Interval> found = new ArrayList<>();
    for (int sign = -1; sign <= 1; sign += 2) {
      for (double[] shares : new double[][] {{0, 1}, {0.25, 0.25}, {0.75, 0.75}}) {
        Interval[] place = extreme(sign, time + shares[0] * span, time + shares[1] * span);
        if (hidesAt(place, time, span)) {
          return false;
        }
        found.add(seen(place, time, span));
      }
    }
    return whole.excess(found.stream().reduce(Interval::hull).orElseThrow()) <= allowed;
  }

  /** A long step must not end or start on a brief pulse either, which it would then prolong. */
  boolean isNear(double time, double dt) {
    return hides(time, dt)
        || hides(time + 0.75 * dt, dt)
        || hides(Math.max(0, time - 0.75 * dt), dt);
  }

  /** A pulse that stays shows over the whole step, and one that travels at any instant of it. */
  private boolean hides(double time, double dt) {
    if (bounds(box, time, time + dt).width() <= allowed) {
      return false;
    }
    double quarter = time + dt / 4;
    for (int sign = -1; sign <= 1; sign += 2) {
      if (hidesAt(extreme(sign, time, time + dt), time, dt)
          || hidesAt(extreme(sign, quarter, quarter), time, dt)) {
        return true;
      }
    }
    return false;
  }

  /** Where the formula may be greatest in that time, or with a negative sign least. */
  private Interval[] extreme(int sign, double from, double to) {
    Interval[] place = box.clone();
    for (int k = 0; k < HALVINGS * place.length; k++) {
      int axis = k % place.length;
      Interval whole = place[axis];
      if (whole.width() > 0 && ((formula.uses() >> axis) & 1) != 0) {
        Interval lower = new Interval(whole.low(), whole.low() + whole.width() / 2);
        place[axis] = lower;
        Interval below = bounds(place, from, to);
        place[axis] = new Interval(lower.high(), whole.high());
        Interval above = bounds(place, from, to);
        place[axis] =
            (sign > 0 ? below.high() >= above.high() : below.low() <= above.low())
                ? lower
                : place[axis];
      }
    }
    return Arrays.stream(place)
        .map(side -> Interval.of(side.low() + side.width() / 2))
        .toArray(Interval[]::new);
  }

  private boolean hidesAt(Interval[] place, double time, double dt) {
    return exceeds(place, seen(place, time, dt), time, time + dt, HALVINGS / 2);
  }

  /** What the stages see at a place. */
  private Interval seen(Interval[] place, double time, double dt) {
    return bounds(place, time, time)
        .hull(bounds(place, time + dt / 2, time + dt / 2))
        .hull(bounds(place, time + dt, time + dt));
  }

  /** Bounds can be loose, so a piece is halved until a value shows it, or they are tight. */
  private boolean exceeds(Interval[] place, Interval seen, double from, double to, int halvings) {
    double middle = (from + to) / 2;
    return bounds(place, from, to).excess(seen) > allowed
        && (halvings == 0
            || bounds(place, middle, middle).excess(seen) > allowed
            || exceeds(place, seen, from, middle, halvings - 1)
            || exceeds(place, seen, middle, to, halvings - 1));
  }
}
