package rankine.physics.viscosity;

import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.StateFields;

/**
 * A viscosity that spares smooth flow: μ = ρ ψ φ h (max(2, k) h ‖ε‖ + c / 2). The manual's page on
 * the method gives each factor and its reason. Each term's heat is a sum of squares.
 */
public final class LimitedViscosity {
  /** The least rate or speed, so that a product of two can share a division. */
  private static final Expr TINY = Expr.of(1e-120);

  /** The share of the zone's largest divergence against which a jump or a slope counts. */
  private static final double SIGNAL = 0.15;

  /**
   * The shares of c / h below which a jump and a slope are noise. With ten times the first, a shock
   * of u = c / 1000 rings by 14%.
   */
  private static final double QUIET_JUMP = 3e-5;

  private static final double QUIET_SLOPE = 5e-3;

  /** A strain below this share of c / h is the round-off of a rigid motion, and no compression. */
  private static final double ROUND_OFF = 1e-9;

  private LimitedViscosity() {}

  /** σ = μ w ((1 - B) ε + B δ I) + μ (1 - w) A ε A, with the divergence δ. */
  public static ViscousStress at(Flow flow) {
    int size = flow.inverse().size();
    Matrix strainRate = Flow.symmetricPart(flow.velocityGradient());
    Expr[] smoothness = flow.point().values(StateFields.smoothness(size));
    Expr sound = flow.soundSpeed();
    Expr across = across(flow.inverse(), smoothness);
    Expr widthSquared = Expr.ONE.over(across);
    Expr width = widthSquared.sqrt();
    Expr length = width.times(1.0 / flow.degree());
    Expr crossing = sound.times(width.times(across)).times(flow.degree());
    Expr rough = roughness(smoothness, crossing, flow.degree());

    Expr divergence = flow.stretching().fma(flow.hoops(), strainRate.trace());
    Expr norm =
        strainRate.halfNormSquaredSymmetric().times(2).sqrt().max(crossing.fma(ROUND_OFF, TINY));
    // ψ = y / (1 + y). φ spares vortices, which have a negative eigenvalue but no compression.
    Expr compression = divergence.negate().max(Expr.ZERO).min(norm);
    Expr limiter = rough.times(compression.squared()).over(rough.plus(1).times(norm.squared()));
    Expr speed = length.times(norm);
    Expr kinematic =
        limiter.times(length).times(speed.fma(Math.max(2, flow.degree()), sound.times(0.5)));
    if (size == 1 && flow.hoops() == 0) {
      // A line has no shear to spare, and no thin direction.
      return new ViscousStress(kinematic, kinematic, strainRate, flow.stretching());
    }
    // B makes a weak shock's viscosity a bulk one, which spares the vorticity that it deposits.
    Expr bulk = sound.over(speed.fma(4, sound).max(TINY)).squared();
    if (size == 1) {
      // Without B, a shell that thickens as it is compressed would be pulled along, and ring.
      Expr stress = kinematic.times(Expr.ONE.minus(bulk));
      Expr even = kinematic.times(bulk).times(divergence);
      return new ViscousStress(
          kinematic,
          Expr.ONE,
          Matrix.of(1, (_, _) -> strainRate.at(0, 0).fma(stress, even)),
          flow.stretching().fma(stress, even));
    }
    // The share w acts in all directions, and the rest only in those that are not thin.
    Expr even = Expr.of(5).over(length.times(flow.inverseLength()).squared().plus(4));
    Expr everywhere = kinematic.times(even);
    Expr rest = kinematic.minus(everywhere).max(Expr.ZERO);
    Expr shear = everywhere.times(Expr.ONE.minus(bulk));
    Expr tension = everywhere.times(bulk).times(divergence);
    Matrix wide = withoutThinDirections(strainRate, flow.inverse(), widthSquared);
    return new ViscousStress(
        everywhere,
        Expr.ONE,
        Matrix.symmetric(
            size,
            (i, j) ->
                wide.at(i, j)
                    .fma(rest, strainRate.at(i, j).fma(shear, i == j ? tension : Expr.ZERO))),
        rest.fma(even.squared(), shear).fma(flow.stretching(), tension));
  }

  /** 1 / (k h)² = tr(J⁻ᵀ N J⁻¹), for the zone's width h across the front. */
  private static Expr across(Matrix inverse, Expr[] smoothness) {
    Expr sum = Expr.ZERO;
    for (int a = 0; a < inverse.size(); a++) {
      for (int b = 0; b <= a; b++) {
        Expr share = smoothness[StateFields.direction(a, b)].times(a == b ? 1 : 2);
        sum = share.fma(Expr.dot(inverse.rows()[a], inverse.rows()[b]), sum);
      }
    }
    return sum;
  }

  /** The limiter's y. A steeper ramp would amplify round-off. The crossing rate is c / h. */
  private static Expr roughness(Expr[] smoothness, Expr crossing, int degree) {
    Expr signal = smoothness[1].times(SIGNAL).max(TINY);
    Expr forJump = crossing.fma(QUIET_JUMP, signal);
    Expr forSlope = crossing.fma(QUIET_SLOPE, signal).times(degree);
    Expr inverse = Expr.ONE.over(forJump.times(forSlope));
    Expr jump = smoothness[0].times(forSlope).times(inverse);
    Expr slope = smoothness[2].times(forJump).times(inverse);
    return jump.fma(jump, slope.squared().squared()).min(Expr.of(1e20));
  }

  /** A ε A, with A = 5 (4 I + k² h² J⁻ᵀ J⁻¹)⁻¹. */
  private static Matrix withoutThinDirections(
      Matrix strainRate, Matrix inverse, Expr widthSquared) {
    int size = inverse.size();
    Matrix thinness =
        Matrix.symmetric(
            size,
            (i, j) ->
                Expr.dot(inverse.column(i), inverse.column(j))
                    .fma(widthSquared, Expr.of(i == j ? 4 : 0)));
    Expr scale = Expr.of(5).over(thinness.determinant());
    Matrix weights = Matrix.symmetric(size, (i, j) -> thinness.cofactor(i, j).times(scale));
    return Matrix.symmetric(
        size, (i, j) -> Expr.dot(weights.rows()[i], strainRate.times(weights.rows()[j])));
  }
}
