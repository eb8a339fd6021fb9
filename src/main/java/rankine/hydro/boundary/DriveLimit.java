package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.fem.space.BoundaryFace;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Bounds;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Interval;
import rankine.physics.formula.Profile;

/**
 * Cuts a step so that it resolves the formulas that drive the boundary and the sources: within it,
 * each must stay near the straight line between its values at the ends. Interval arithmetic finds a
 * pulse however short it is. All ranks find the same step, without a message.
 */
public final class DriveLimit {
  /** The distance from that line, as a share of the drive's range so far. */
  private static final double DEVIATION = 2.5e-3;

  /**
   * That range counts as at least this share of the drive's whole range, so a pulse's far tail
   * costs no steps.
   */
  private static final double TAIL = 1e-4;

  /** A jump is crossed in this share of a step. */
  private static final double SHORTEST = 1e-6;

  private static final int PIECES = 8;

  /** The bounds that one look at a step may take. */
  private static final int MOST_BOUNDS = 2000;

  /** The places at which a formula is followed, if it mixes time and place. */
  private static final int PLACES = 16;

  private final List<Signal> signals = new ArrayList<>();
  private final List<MovingPulse> pulses = new ArrayList<>();

  /** A formula at one place, as a function of time. */
  private static final class Signal {
    private final Formula formula;
    private final Interval[] box;

    /** The place and the time. */
    private final double[] event;

    private final double wholeRange;
    private double allowed;
    private int boundsLeft;

    Signal(Formula formula, double[] place) {
      this.formula = formula;
      event = Arrays.copyOf(place, place.length + 1);
      box = Arrays.stream(event).mapToObj(Interval::of).toArray(Interval[]::new);
      wholeRange = bounds(0, Double.POSITIVE_INFINITY).width();
    }

    private double at(double time) {
      event[event.length - 1] = time;
      return formula.applyAsDouble(event);
    }

    private Interval bounds(double from, double to) {
      box[box.length - 1] = new Interval(from, to);
      return formula.bounds(box);
    }

    /**
     * The longest step up to that length. A formula that is not finite is the boundary's to report.
     */
    double longest(double time, double dt) {
      double range = bounds(0, time + dt).width();
      if (!Double.isFinite(range)) {
        range =
            IntStream.rangeClosed(1, PIECES)
                .mapToObj(k -> Interval.of(at((time + dt) * k / PIECES)))
                .reduce(Interval::hull)
                .orElseThrow()
                .width();
      }
      allowed =
          DEVIATION * Math.max(range, Double.isFinite(wholeRange) ? TAIL * wholeRange : 0)
              + 1e-13 * Math.abs(at(time));
      if (!Double.isFinite(allowed) || resolves(time, dt)) {
        return dt;
      }
      double good = 0;
      for (double gap = dt / 2; gap > SHORTEST * dt / 2; gap /= 2) {
        good += resolves(time, good + gap) ? gap : 0;
      }
      return good > 0 ? good : SHORTEST * dt;
    }

    private boolean resolves(double time, double dt) {
      if (bounds(time, time + dt).width() <= allowed) {
        return true;
      }
      double first = at(time);
      double slope = (at(time + dt) - first) / dt;
      boundsLeft = MOST_BOUNDS;
      return IntStream.range(0, PIECES)
          .allMatch(
              k ->
                  follows(
                      t -> first + slope * (t - time),
                      time + dt * k / PIECES,
                      time + dt * (k + 1) / PIECES,
                      SHORTEST * dt));
    }

    /** Halves a piece until its bounds show that nothing hides between its ends. */
    private boolean follows(DoubleUnaryOperator line, double from, double to, double finest) {
      double last = at(to);
      if (Math.abs(last - line.applyAsDouble(to)) > allowed || boundsLeft-- == 0) {
        return false;
      }
      if (to - from < finest
          || !(bounds(from, to).excess(Interval.between(at(from), last)) > allowed)) {
        return true;
      }
      return follows(line, from, (from + to) / 2, finest)
          && follows(line, (from + to) / 2, to, finest);
    }
  }

  /** For a boundary without drives. */
  DriveLimit() {}

  /** Collective. */
  DriveLimit(Faces boundary) {
    int time = boundary.dimension();
    Scenario scenario = boundary.scenario();
    for (BoundaryCondition condition : scenario.conditions()) {
      for (Profile drive : condition.drives()) {
        Formula formula = drive.formula();
        boolean isBounded = addParts(formula, time);
        if (formula.uses() > 1 << time) {
          follow(formula, isBounded, boundary, condition);
        }
      }
    }
    for (Profile source : scenario.sources().formulas(scenario.materials())) {
      addParts(source.formula(), time);
      MovingPulse.in(source.formula(), boundary.spaces().mesh().base().bounds())
          .forEach(pulses::add);
    }
  }

  /** Follows a formula's parts in time alone, and returns whether they all have bounds. */
  private boolean addParts(Formula formula, int time) {
    List<Signal> parts =
        formula.partsIn(time).stream().map(part -> new Signal(part, new double[time])).toList();
    signals.addAll(parts);
    return parts.stream().allMatch(part -> Double.isFinite(part.wholeRange));
  }

  /**
   * Looks for a formula's pulses in the box round all ranks' places. A part without bounds, as in x
   * - c t, says nothing of the formula's own time scale, so it is then also followed at some of
   * those places, which do not depend on the rank count. Collective.
   */
  private void follow(
      Formula formula, boolean isBounded, Faces boundary, BoundaryCondition condition) {
    int[] rows = BoundaryFace.rows(boundary.where(condition::equals)).distinct().toArray();
    Communicator comm = boundary.machine().comm();
    int dimension = boundary.dimension();
    Bounds box = Bounds.around(boundary.positions(), rows).overRanks(comm);
    if (box.width(0) < 0) {
      return;
    }
    MovingPulse.in(formula, box).forEach(pulses::add);
    List<double[]> own = Arrays.stream(rows).mapToObj(boundary::position).toList();
    ToDoubleFunction<ToDoubleFunction<double[]>> largest =
        of -> comm.max(own.stream().mapToDouble(of).max().orElse(Double.NEGATIVE_INFINITY));
    SplittableRandom random = new SplittableRandom(0);
    List<double[]> places = new ArrayList<>();
    for (int k = 0; k < PLACES && !isBounded; k++) {
      double[] target =
          IntStream.range(0, dimension)
              .mapToDouble(c -> box.low()[c] + random.nextDouble() * box.width(c))
              .toArray();
      ToDoubleFunction<double[]> nearness =
          x -> -SmallMatrices.norm(SmallMatrices.plus(x, -1, target));
      double best = largest.applyAsDouble(nearness);
      double[] place =
          IntStream.range(0, dimension)
              .mapToDouble(
                  c ->
                      largest.applyAsDouble(
                          x -> nearness.applyAsDouble(x) == best ? x[c] : Double.NEGATIVE_INFINITY))
              .toArray();
      if (places.stream().noneMatch(known -> Arrays.equals(known, place))) {
        places.add(place);
      }
    }
    places.forEach(place -> signals.add(new Signal(formula, place)));
  }

  /** The longest step from that time that resolves all drives, up to that length. */
  public double longest(double time, double dt) {
    double longest = dt;
    for (Signal signal : signals) {
      longest = Math.min(longest, signal.longest(time, dt));
    }
    for (MovingPulse pulse : pulses) {
      longest = pulse.longest(time, longest);
    }
    return longest;
  }
}
