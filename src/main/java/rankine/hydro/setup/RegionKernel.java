package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.device.cpu.HostProgram;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;
import rankine.physics.Material;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Profile;

/** A region's formulas and its material's law as generated code, for the host. */
final class RegionKernel {
  /** The places of the formulas. The velocity has one for each axis. */
  static final int DENSITY = 0;

  static final int HEAT = 1;
  static final int VELOCITY = 2;

  final Scenario.Region region;
  final Material material;
  final List<Formula> formulas;

  /** The region's mean velocity. The fit works in that frame, and so is the same from any other. */
  final double[] frame;

  /** From a place to the formulas' values, less their offsets. */
  final HostProgram values;

  /** From ρ and the region's heat to e; no number where the state needs a closer look. */
  final HostProgram energy;

  /** From ρ and e to p, ∂p/∂ρ and the least e that the law allows. */
  final HostProgram law;

  /**
   * By formula, a size below which it is only a tail, whose shape does not matter. All components
   * of the velocity have the same.
   */
  final double[] negligible;

  /**
   * @param places spread over the region, and the same on all ranks
   */
  RegionKernel(Scenario.Region region, int dimension, List<double[]> places) {
    this.region = region;
    material = region.material().apply(new double[dimension]);
    formulas = formulas(region);
    List<double[]> samples =
        places.stream()
            .map(
                at -> formulas.stream().mapToDouble(formula -> formula.applyAsDouble(at)).toArray())
            .filter(sample -> Arrays.stream(sample).allMatch(Double::isFinite))
            .toList();
    frame =
        IntStream.range(0, dimension)
            .mapToDouble(c -> mean(samples, sample -> sample[VELOCITY + c]))
            .toArray();
    negligible = new double[formulas.size()];
    negligible[HEAT] = 1e-9 * mean(samples, sample -> Math.abs(sample[HEAT]));
    double speed =
        mean(
            samples,
            sample ->
                SmallMatrices.norm(
                    SmallMatrices.plus(
                        Arrays.copyOfRange(sample, VELOCITY, sample.length), -1, frame)));
    Arrays.fill(
        negligible, VELOCITY, negligible.length, 1e-3 * speed + 1e-12 * SmallMatrices.norm(frame));
    Expr[] place = Expr.vector(dimension, Expr::input);
    Expr density = Expr.input(0);
    Expr[] constants = material.constants().stream().map(Expr::of).toArray(Expr[]::new);
    values =
        new HostProgram(
            Program.of(
                IntStream.range(0, formulas.size())
                    .mapToObj(k -> formulas.get(k).expr(place).minus(Expr.of(offset(k))))
                    .toList()),
            dimension);
    Expr specific =
        region.isPressure()
            ? material.law().energy(density, Expr.input(1), constants)
            : Expr.input(1);
    Expr least = material.law().leastEnergy(density, constants);
    Expr valid =
        Expr.ifLess(
            Expr.of(Double.NEGATIVE_INFINITY),
            least,
            Expr.ifLess(specific, least, Expr.of(Double.NaN), specific),
            Expr.of(Double.NaN));
    energy =
        new HostProgram(
            Program.of(List.of(Expr.ifLess(Expr.ZERO, density, valid, Expr.of(Double.NaN)))), 2);
    Expr pressure = material.law().pressure(density, Expr.input(1), constants);
    law = new HostProgram(Program.of(List.of(pressure, pressure.derivative(density), least)), 2);
  }

  private static double mean(List<double[]> samples, ToDoubleFunction<double[]> of) {
    return samples.stream().mapToDouble(of).average().orElse(0);
  }

  private static List<Formula> formulas(Scenario.Region region) {
    return Stream.concat(Stream.of(region.density(), region.heat()), region.velocity().stream())
        .map(Profile::formula)
        .toList();
  }

  /** Whether any formula of a case's region depends on the place. */
  static boolean varies(Scenario.Region region) {
    return formulas(region).stream().anyMatch(formula -> formula.uses() != 0);
  }

  double offset(int formula) {
    return formula < VELOCITY ? 0 : frame[formula - VELOCITY];
  }

  /** Whether any of that range of the formulas does. */
  boolean varies(int from, int to) {
    for (int k = from; k < to; k++) {
      if (formulas.get(k).uses() != 0) {
        return true;
      }
    }
    return false;
  }
}
