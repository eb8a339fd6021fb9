package rankine.hydro.setup;

import java.util.List;
import java.util.stream.Stream;
import rankine.device.cpu.HostProgram;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.hydro.Scenario;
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

  /** From a place to the formulas' values. */
  final HostProgram values;

  /** From ρ and the region's heat to e; no number where the state needs a closer look. */
  final HostProgram energy;

  /** From ρ and e to p, ∂p/∂ρ and the least e that the law allows. */
  final HostProgram law;

  RegionKernel(Scenario.Region region, int dimension) {
    this.region = region;
    material = region.material().apply(new double[dimension]);
    formulas = formulas(region);
    Expr[] place = Expr.vector(dimension, Expr::input);
    Expr density = Expr.input(0);
    Expr[] constants = material.constants().stream().map(Expr::of).toArray(Expr[]::new);
    values =
        new HostProgram(
            Program.of(formulas.stream().map(formula -> formula.expr(place)).toList()), dimension);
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

  private static List<Formula> formulas(Scenario.Region region) {
    return Stream.concat(Stream.of(region.density(), region.heat()), region.velocity().stream())
        .map(Profile::formula)
        .toList();
  }

  /** Whether any formula of a case's region depends on the place. */
  static boolean varies(Scenario.Region region) {
    return formulas(region).stream().anyMatch(formula -> formula.uses() != 0);
  }

  boolean velocityVaries() {
    return formulas.stream().skip(VELOCITY).anyMatch(formula -> formula.uses() != 0);
  }
}
