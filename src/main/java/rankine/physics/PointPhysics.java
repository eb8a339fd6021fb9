package rankine.physics;

import java.util.Arrays;
import java.util.List;
import rankine.device.PointField;
import rankine.device.PointFunction;
import rankine.device.PointFunctionBuilder;
import rankine.device.PointInputs;
import rankine.device.PointTerm;
import rankine.device.StateFields;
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

  /**
   * A time that is typical of the run, which frees the viscosity's switch from the unit of time.
   */
  public static final PointField TIME_SCALE = PointField.perRun("time scale", 1);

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

  private Matrix gradient(PointFunctionBuilder point, PointField field) {
    return Matrix.of(dimension, (c, axis) -> point.gradient(field, c, axis));
  }

  /** The {@link #function} with the numbered {@link #inputs}, and so with Laghos's switch. */
  public Program program(Model problem, Viscosity viscosity, int degree) {
    return inputs.program(function(problem, viscosity, degree, false));
  }

  /**
   * The rate; the force D = w det J σ J⁻ᵀ; and the problem's source, if it has one.
   *
   * @param scalesSwitch whether the viscosity's switch is measured by {@link #TIME_SCALE}, and not
   *     by the unit of time
   */
  public PointFunction function(
      Model problem, Viscosity viscosity, int degree, boolean scalesSwitch) {
    PointFunctionBuilder point = new PointFunctionBuilder(dimension);
    Matrix jacobian = gradient(point, StateFields.POSITION);
    Matrix adjugate = jacobian.adjugate();
    Expr determinant = jacobian.determinant();
    Expr weight = point.value(PointField.WEIGHT);
    Expr inverseVolume = Expr.ONE.over(weight.times(determinant));
    Expr inverseDeterminant = inverseVolume.times(weight);
    Matrix inverse = Matrix.of(dimension, (i, j) -> adjugate.at(i, j).times(inverseDeterminant));

    // 1 / h_min = k ‖J⁻¹‖. The largest eigenvalue keeps its digits however flat the zone is.
    Matrix negativeMetric =
        Matrix.symmetric(
            dimension, (i, j) -> Expr.dot(inverse.rows()[i], inverse.rows()[j]).negate());
    Expr inverseLength = Eigenpair.smallest(negativeMetric).value().abs().sqrt().times(degree);

    Expr[] constants = laws.constants(point);
    Expr energy = point.value(StateFields.ENERGY);
    // The density is written out here, so that a law that ignores it does not form it early.
    Expr soundSpeed =
        laws.select(
            point,
            law ->
                law.soundSpeed(
                    point.value(StateFields.MASS).times(inverseVolume), energy, constants));
    Expr density = point.value(StateFields.MASS).times(inverseVolume);
    Expr kinematicViscosity = Expr.ZERO;
    Matrix strainRate = Matrix.of(dimension, (_, _) -> Expr.ZERO);
    if (viscosity != Viscosity.NONE) {
      Matrix reference = gradient(point, StateFields.VELOCITY);
      Matrix velocityGradient =
          Matrix.of(dimension, (i, j) -> Expr.dot(reference.rows()[i], inverse.column(j)));
      strainRate = symmetricPart(velocityGradient);
      Eigenpair compression = Eigenpair.smallest(strainRate);
      Expr length = lengthAlong(point, compression.vector(), jacobian);
      kinematicViscosity =
          viscosity.kinematic(
              length,
              compression.value(),
              scalesSwitch ? point.value(TIME_SCALE) : Expr.ONE,
              soundSpeed,
              velocityGradient);
    }

    Expr rate = kinematicViscosity.times(2.5).fma(inverseLength, soundSpeed).times(inverseLength);
    rate = Expr.ifLess(rate, Expr.of(INVERTED), rate, Expr.of(NOT_FINITE));
    point.add(
        PointField.RATE,
        0,
        Expr.ifLess(determinant, Expr.of(Double.MIN_NORMAL), Expr.of(INVERTED), rate));
    Expr weightedPressure =
        laws.select(point, law -> law.pressure(density, energy, constants)).times(weight);
    List<Expr> flux =
        flux(
            weightedPressure,
            kinematicViscosity.times(density).times(weight),
            strainRate,
            adjugate);
    for (int k = 0; k < flux.size(); k++) {
      point.add(new PointTerm(PointField.FORCE, k / dimension, k % dimension), flux.get(k));
    }
    Expr source = problem.energySource(point.values(StateFields.POSITION));
    if (!source.is(0)) {
      point.add(PointField.SOURCE, 0, source.times(weight.times(determinant)));
    }
    return point.build();
  }

  private Matrix symmetricPart(Matrix m) {
    return Matrix.symmetric(
        dimension, (i, j) -> i == j ? m.at(i, i) : m.at(i, j).plus(m.at(j, i)).times(0.5));
  }

  /** h = h0 |J J0⁻¹ s| / |s|. Forming J0 again costs less than loading its inverse. */
  private Expr lengthAlong(PointFunctionBuilder point, Expr[] direction, Matrix jacobian) {
    Matrix initial = gradient(point, StateFields.INITIAL_POSITION);
    Expr[] stretched = jacobian.times(initial.adjugate().times(direction));
    Expr scale = initial.determinant().squared().times(Expr.dot(direction, direction));
    return Expr.dot(stretched, stretched)
        .over(scale)
        .sqrt()
        .times(point.value(laws.field(), LENGTH));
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
