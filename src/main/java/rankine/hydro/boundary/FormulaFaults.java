package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import rankine.device.Batching;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Passes;
import rankine.linalg.SmallMatrices;
import rankine.physics.formula.Profile;
import rankine.support.Text;

/** Notes on the device where a boundary's formula first had no finite value. */
final class FormulaFaults {
  private final Passes passes;
  private final List<Profile> drives;
  private final int dimension;
  private final int[] shape;
  private final int points;
  private final DoubleArray flags;

  /** The position and the time. */
  private final DoubleArray events;

  /** For items whose points have that shape. */
  FormulaFaults(Passes passes, int[] shape, int dimension, List<Profile> drives) {
    this.passes = passes;
    this.shape = shape;
    this.dimension = dimension;
    this.drives = drives;
    points = Tensor.count(shape);
    flags = passes.array(points);
    events = passes.array(points * (dimension + 1));
  }

  private boolean canFail() {
    return drives.stream().anyMatch(Profile::varies);
  }

  /**
   * Declares the arrays in a pass, and returns what replaces values that are not finite by zeros.
   */
  Guard in(PassBuilder pass) {
    if (!canFail()) {
      return (values, _, _) -> values;
    }
    Tensor flag = pass.array(flags, shape);
    Tensor event = pass.array(events, new int[] {shape[0], shape[1], shape[2], dimension + 1});
    return (values, position, time) ->
        pass.mapFields(
            at -> {
              Expr[] given = at.fields(values);
              Expr size = Arrays.stream(given).map(Expr::abs).reduce(Expr.ZERO, Expr::plus);
              Expr fails =
                  Expr.ifLess(size, Expr.of(Double.POSITIVE_INFINITY), Expr.ZERO, Expr.ONE);
              for (int c = 0; c <= dimension; c++) {
                at.set(
                    event.field(c),
                    Expr.ifLess(
                        at.get(flag),
                        fails,
                        at.get(c < dimension ? position.field(c) : time),
                        at.get(event.field(c))));
              }
              at.set(flag, at.get(flag).max(fails));
              return Expr.vector(
                  given.length, k -> Expr.ifLess(Expr.ZERO, fails, Expr.ZERO, given[k]));
            });
  }

  /** Passes on the values of formulas at a position and a time. */
  @FunctionalInterface
  interface Guard {
    Tensor finite(Tensor values, Tensor position, Tensor time);
  }

  /** This rank's complaint since the last call, or nothing. */
  String take() {
    if (passes.count == 0 || !canFail() || passes.kernels.largest(flags) == 0) {
      return "";
    }
    double[] raised = flags.read();
    double[] noted = events.read();
    flags.write(0, new double[raised.length], raised.length);
    Batching batching = passes.batching;
    return IntStream.range(0, passes.count * points)
        .filter(k -> raised[batching.at(k / points, points, k % points)] > 0)
        .mapToObj(
            k ->
                IntStream.rangeClosed(0, dimension)
                    .mapToDouble(
                        c ->
                            noted[
                                batching.at(
                                    k / points, points * (dimension + 1), c * points + k % points)])
                    .toArray())
        .min(Comparator.comparingDouble(event -> event[dimension]))
        .map(event -> complaint(drives, event))
        .orElse("");
  }

  /** About the first of the formulas that has no finite value at that position and time. */
  static String complaint(List<Profile> drives, double[] event) {
    Optional<Profile> failed =
        drives.stream().filter(each -> !Double.isFinite(each.at(event))).findFirst();
    if (failed.isEmpty()) {
      return Text.format(
          "%s: this boundary has no valid state at %s. Keep its density above 0, and its pressure within the material's law.",
          drives.getFirst().where(), SmallMatrices.eventText(event));
    }
    Profile drive = failed.get();
    return Text.format(
        "%s is %s at %s, but must be finite. Mend the formula, or end the run earlier.",
        drive.where(), drive.at(event), SmallMatrices.eventText(event));
  }
}
