package rankine.physics;

import java.util.Arrays;
import java.util.List;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.PointFunctionBuilder;
import rankine.device.kernel.PointTerm;
import rankine.device.kernel.RoughnessKernels;
import rankine.device.kernel.StateFields;
import rankine.physics.eos.MixedGas;
import rankine.physics.viscosity.Eigenpair;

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

  private final int dimension;

  private final ZoneLaws laws;

  /** 0 without a remap. */
  private final int remappedMaterials;

  public PointPhysics(int dimension, ZoneLaws laws) {
    this(dimension, laws, 0);
  }

  /**
   * For a run that remaps so many materials. Its points have an offset of the energy and, if there
   * are several materials, the constants of their mixture.
   */
  public PointPhysics(int dimension, ZoneLaws laws, int remappedMaterials) {
    this.remappedMaterials = remappedMaterials;
    this.dimension = dimension;
    this.laws = laws;
  }

  private Matrix gradient(PointFunctionBuilder point, PointField field) {
    return Matrix.of(dimension, (c, axis) -> point.gradient(field, c, axis));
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
    Symmetry symmetry = problem.symmetry();
    Expr radius =
        symmetry == Symmetry.PLANAR
            ? Expr.ONE
            : point.value(StateFields.POSITION, symmetry.radialAxis());
    Expr weightPerRadius =
        point
            .value(PointField.WEIGHT)
            .times(symmetry == Symmetry.PLANAR ? Expr.ONE : symmetry.weightPerRadius(radius));
    Expr weight = weightPerRadius.times(radius);
    Expr inverseVolume = Expr.ONE.over(weight.times(determinant));
    Expr inverseDeterminant = inverseVolume.times(weight);
    Matrix inverse = Matrix.of(dimension, (i, j) -> adjugate.at(i, j).times(inverseDeterminant));

    Expr inverseLength = inverseLength(inverse, degree);

    ZoneLaws own =
        remappedMaterials > 1 ? new ZoneLaws(List.of(MixedGas.lawOf(laws.laws()))) : laws;
    Expr[] constants = remappedMaterials > 1 ? point.values(MixedGas.LAWS) : laws.constants(point);
    Expr energy = energy(point);
    // The density is written out here, so that a law that ignores it does not form it early.
    Expr soundSpeed =
        own.select(
            point,
            law ->
                law.soundSpeed(
                    point.value(StateFields.MASS).times(inverseVolume), energy, constants));
    Expr density = point.value(StateFields.MASS).times(inverseVolume);
    ViscousStress friction =
        viscosity == Viscosity.NONE
            ? new ViscousStress(Expr.ZERO, Matrix.of(dimension, (_, _) -> Expr.ZERO))
            : friction(point, viscosity, inverse, soundSpeed, degree, scalesSwitch);

    Expr rate = friction.kinematic().times(2.5).fma(inverseLength, soundSpeed).times(inverseLength);
    rate = Expr.ifLess(rate, Expr.of(INVERTED), rate, Expr.of(NOT_FINITE));
    Expr extent = symmetry == Symmetry.PLANAR ? determinant : determinant.min(radius);
    point.add(
        PointField.RATE,
        0,
        Expr.ifLess(extent, Expr.of(Double.MIN_NORMAL), Expr.of(INVERTED), rate));
    Expr pressure = own.select(point, law -> law.pressure(density, energy, constants));
    Expr weightedPressure = pressure.times(weight);
    Expr dynamic = friction.kinematic().times(density);
    List<Expr> flux =
        flux(weightedPressure, dynamic.times(weight), friction.strainRate(), adjugate);
    for (int k = 0; k < flux.size(); k++) {
      point.add(new PointTerm(PointField.FORCE, k / dimension, k % dimension), flux.get(k));
    }
    if (symmetry != Symmetry.PLANAR) {
      // The hoop force a (μ v_r / r - p) w det J W / r, in which 1 / r needs no further division.
      Expr area = weightPerRadius.times(determinant);
      Expr stretching =
          point.value(StateFields.VELOCITY, symmetry.radialAxis()).times(area.times(inverseVolume));
      point.add(
          PointField.FORCE,
          symmetry.radialAxis(),
          dynamic.fma(stretching, pressure.negate()).times(area).times(symmetry.hoops()));
    }
    addSource(point, problem, weight, determinant);
    return point.build();
  }

  private static void addSource(
      PointFunctionBuilder point, Model problem, Expr weight, Expr determinant) {
    Expr source = problem.energySource(point.values(StateFields.POSITION));
    if (!source.is(0)) {
      point.add(PointField.SOURCE, 0, source.times(weight.times(determinant)));
    }
  }

  private Expr energy(PointFunctionBuilder point) {
    Expr energy = point.value(StateFields.ENERGY);
    return remappedMaterials > 0 ? energy.plus(point.value(MixedGas.OFFSET)) : energy;
  }

  /** 1 / h_min = k ‖J⁻¹‖. The largest eigenvalue keeps its digits however flat the zone is. */
  private Expr inverseLength(Matrix inverse, int degree) {
    Matrix negativeMetric =
        Matrix.symmetric(
            dimension, (i, j) -> Expr.dot(inverse.rows()[i], inverse.rows()[j]).negate());
    return Eigenpair.smallest(negativeMetric).value().abs().sqrt().times(degree);
  }

  /** μ / ρ, and ε. */
  private record ViscousStress(Expr kinematic, Matrix strainRate) {}

  private ViscousStress friction(
      PointFunctionBuilder point,
      Viscosity viscosity,
      Matrix inverse,
      Expr soundSpeed,
      int degree,
      boolean scalesSwitch) {
    Matrix reference = gradient(point, StateFields.VELOCITY);
    Matrix velocityGradient =
        Matrix.of(dimension, (i, j) -> Expr.dot(reference.rows()[i], inverse.column(j)));
    Matrix strainRate = symmetricPart(velocityGradient);
    Eigenpair compression = Eigenpair.smallest(strainRate);
    Expr[] direction = compression.vector();
    if (viscosity == Viscosity.LIMITED) {
      // h = |s| / (k |J⁻¹ s|).
      Expr[] pulled = inverse.times(direction);
      Expr length =
          Expr.dot(direction, direction).over(Expr.dot(pulled, pulled)).sqrt().times(1.0 / degree);
      Expr[] roughness = point.values(RoughnessKernels.ROUGHNESS);
      return new ViscousStress(
          Viscosity.limited(length, compression.value(), soundSpeed, strainRate, roughness, degree),
          strainRate);
    }
    return new ViscousStress(
        viscosity.kinematic(
            lengthAlong(point, direction, gradient(point, StateFields.POSITION)),
            compression.value(),
            scalesSwitch ? point.value(TIME_SCALE) : Expr.ONE,
            soundSpeed,
            velocityGradient),
        strainRate);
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
