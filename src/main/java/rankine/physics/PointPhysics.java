package rankine.physics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.PointInputs;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;

/**
 * What happens at a quadrature point, written once for all devices: the stress, and the rate that
 * limits the time step to cfl / rate.
 */
public final class PointPhysics {
  /** The place of the initial length h0 among a zone's parameters. See {@link ZoneLaws}. */
  static final int LENGTH = 1;

  /** The rate of a point whose zone has turned inside out. */
  public static final double INVERTED = 1e300;

  /** The rate of a point whose state is not finite. */
  public static final double NOT_FINITE = Double.MAX_VALUE;

  private final PointInputs inputs;
  private final int dimension;

  private final ZoneLaws laws;

  public PointPhysics(int dimension, ZoneLaws laws) {
    this.dimension = dimension;
    this.laws = laws;
    inputs = new PointInputs(dimension, laws.parameters());
  }

  public PointInputs inputs() {
    return inputs;
  }

  private Matrix gradient(int field) {
    return Matrix.of(dimension, (c, axis) -> Expr.input(inputs.gradient(field, c, axis)));
  }

  /** The rate; D = w det J σ J⁻ᵀ, row by row; and the problem's source, if it has one. */
  public Program program(Model problem, Viscosity viscosity, int degree) {
    Matrix jacobian = gradient(PointInputs.POSITION);
    Matrix adjugate = jacobian.adjugate();
    Expr determinant = jacobian.determinant();
    Expr weight = Expr.input(inputs.weight());
    Expr inverseVolume = Expr.ONE.over(weight.times(determinant));
    Expr inverseDeterminant = inverseVolume.times(weight);
    Matrix inverse = Matrix.of(dimension, (i, j) -> adjugate.at(i, j).times(inverseDeterminant));

    // 1 / h_min = k ‖J⁻¹‖. The largest eigenvalue keeps its digits however flat the zone is.
    Matrix negativeMetric =
        Matrix.symmetric(
            dimension, (i, j) -> Expr.dot(inverse.rows()[i], inverse.rows()[j]).negate());
    Expr inverseLength = Eigenpair.smallest(negativeMetric).value().abs().sqrt().times(degree);

    Expr[] constants = laws.constants(inputs);
    Expr energy = Expr.input(inputs.energy());
    // The density is written out here, so that a law that ignores it does not form it early.
    Expr soundSpeed =
        laws.select(
            inputs,
            law ->
                law.soundSpeed(Expr.input(inputs.mass()).times(inverseVolume), energy, constants));
    Expr density = Expr.input(inputs.mass()).times(inverseVolume);
    Expr kinematicViscosity = Expr.ZERO;
    Matrix strainRate = Matrix.of(dimension, (_, _) -> Expr.ZERO);
    if (viscosity != Viscosity.NONE) {
      Matrix reference = gradient(PointInputs.VELOCITY);
      Matrix velocityGradient =
          Matrix.of(dimension, (i, j) -> Expr.dot(reference.rows()[i], inverse.column(j)));
      strainRate = symmetricPart(velocityGradient);
      Eigenpair compression = Eigenpair.smallest(strainRate);
      Expr length = lengthAlong(compression.vector(), jacobian);
      kinematicViscosity =
          viscosity.kinematic(length, compression.value(), soundSpeed, velocityGradient);
    }

    Expr rate = kinematicViscosity.times(2.5).fma(inverseLength, soundSpeed).times(inverseLength);
    rate = Expr.ifLess(rate, Expr.of(INVERTED), rate, Expr.of(NOT_FINITE));
    List<Expr> outputs = new ArrayList<>();
    outputs.add(Expr.ifLess(determinant, Expr.of(Double.MIN_NORMAL), Expr.of(INVERTED), rate));
    Expr weightedPressure =
        laws.select(inputs, law -> law.pressure(density, energy, constants)).times(weight);
    outputs.addAll(
        flux(
            weightedPressure,
            kinematicViscosity.times(density).times(weight),
            strainRate,
            adjugate));
    Expr[] position =
        IntStream.range(0, dimension)
            .mapToObj(c -> Expr.input(inputs.position(c)))
            .toArray(Expr[]::new);
    Expr source = problem.energySource(position);
    if (!source.is(0)) {
      outputs.add(source.times(weight.times(determinant)));
    }
    return Program.of(outputs);
  }

  private Matrix symmetricPart(Matrix m) {
    return Matrix.symmetric(
        dimension, (i, j) -> i == j ? m.at(i, i) : m.at(i, j).plus(m.at(j, i)).times(0.5));
  }

  /** h = h0 |J J0⁻¹ s| / |s|. Forming J0 again costs less than loading its inverse. */
  private Expr lengthAlong(Expr[] direction, Matrix jacobian) {
    Matrix initial = gradient(PointInputs.INITIAL_POSITION);
    Expr[] stretched = jacobian.times(initial.adjugate().times(direction));
    Expr scale = initial.determinant().squared().times(Expr.dot(direction, direction));
    return Expr.dot(stretched, stretched)
        .over(scale)
        .sqrt()
        .times(Expr.input(inputs.parameter(LENGTH)));
  }

  /** (μ ε - p I) adj(J)ᵀ, row by row. */
  private List<Expr> flux(Expr pressure, Expr viscosity, Matrix strainRate, Matrix adjugate) {
    Expr tension = pressure.negate();
    Matrix stress =
        Matrix.symmetric(
            dimension, (i, j) -> strainRate.at(i, j).fma(viscosity, i == j ? tension : Expr.ZERO));
    return Arrays.stream(stress.rows()).flatMap(row -> Arrays.stream(adjugate.times(row))).toList();
  }
}
