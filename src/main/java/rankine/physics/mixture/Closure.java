package rankine.physics.mixture;

import java.util.List;
import java.util.function.IntFunction;
import rankine.device.expr.Expr;
import rankine.physics.Material;

/**
 * Brings the materials of a point towards one pressure, whatever their laws: Kapila's weighting,
 * with one Newton step in each step of the run. Each material follows its isentrope, and all share
 * any other heat by mass.
 *
 * @param burnFraction the share of their products' pressure that the point's explosives have
 */
public record Closure(List<Material> materials, Expr burnFraction) {
  /** A material whose volume fraction is no more than this has no pressure. */
  public static final double ABSENT = 1e-12;

  /** Below this fraction a material's own density and energy are noise. */
  public static final double NOISY = 1e-9;

  /** Below this fraction a material cannot grow under tension, or it would cavitate a liquid. */
  public static final double TRACE = 1e-4;

  /** A fraction changes by at most this share of itself in a step. */
  private static final double MOST_CHANGE = 0.25;

  /**
   * The energies count as summing to the point's within this share, so a second look keeps their
   * bits.
   */
  private static final double ROUND_OFF = 1e-14;

  private static final Expr TINY = Expr.of(1e-100);

  /** A point's volume V, and by material its mass m, its fraction α and its energy E. */
  public record Parts(Expr volume, Expr[] masses, Expr[] fractions, Expr[] energies) {}

  /**
   * The pressures and the moduli K = ρ c² by material, and what follows from them.
   *
   * @param compliances C = α / K, kept finite
   * @param pressure Σ C p / Σ C
   */
  public record Response(Expr[] pressures, Expr[] moduli, Expr[] compliances, Expr pressure) {
    /** c² = Σ α K / ρ, which limits the step, and never exceeds the fastest material's. */
    public Expr soundSpeed(Parts parts) {
      return Expr.dot(parts.fractions, moduli).times(specificVolume(parts)).sqrt();
    }

    /** Wood's c² = 1 / (ρ Σ C), the speed of long waves, which the viscosity takes. */
    public Expr woodSpeed(Parts parts) {
      return specificVolume(parts).over(Expr.sum(compliances)).sqrt();
    }

    private static Expr specificVolume(Parts parts) {
      return parts.volume.over(Expr.sum(parts.masses));
    }
  }

  private Expr[] each(IntFunction<Expr> ofMaterial) {
    return Expr.vector(materials.size(), ofMaterial);
  }

  public Response response(Parts parts) {
    int count = materials.size();
    Expr[] pressures = new Expr[count];
    Expr[] moduli = new Expr[count];
    Expr[] present = new Expr[count];
    for (int l = 0; l < count; l++) {
      Material material = materials.get(l);
      Expr fraction = parts.fractions[l];
      Expr density = parts.masses[l].over(fraction.times(parts.volume));
      Expr energy = parts.energies[l].over(parts.masses[l]);
      Expr pressure =
          material
              .pressure(density, energy)
              .times(material.explosive().isPresent() ? burnFraction : Expr.ONE);
      Expr modulus = material.soundSpeed(density, energy).squared().times(density);
      // A trace may be in any state, and counts as absent where its law fails.
      Expr least =
          Expr.ifLess(
              pressure.abs().plus(modulus.abs()),
              Expr.of(Double.POSITIVE_INFINITY),
              Expr.ifLess(Expr.ZERO, density, Expr.of(ABSENT), Expr.of(TRACE)),
              Expr.of(TRACE));
      pressures[l] = Expr.ifLess(least, fraction, pressure, Expr.ZERO);
      moduli[l] = Expr.ifLess(least, fraction, modulus, Expr.ZERO);
      present[l] = Expr.ifLess(least, fraction, fraction, Expr.ZERO);
    }
    Expr mean = Expr.dot(present, pressures);
    Expr floor = Expr.dot(present, moduli).fma(ABSENT, TINY);
    Expr[] compliances =
        each(l -> present[l].over(pressures[l].minus(mean).abs().fma(2, moduli[l].plus(floor))));
    return new Response(
        pressures,
        moduli,
        compliances,
        Expr.dot(compliances, pressures).over(Expr.sum(compliances)));
  }

  /** From the state at a step's start to that volume, along the isentropes. */
  public Parts strained(Parts start, Expr volume) {
    Response before = response(start);
    Expr ratio = start.volume.over(volume);
    Expr strain = volume.over(start.volume).plus(-1);
    Expr target = before.pressure.minus(strain.over(Expr.sum(before.compliances)));
    Expr[] changes =
        balanced(
            each(
                l -> {
                  Expr fraction = start.fractions[l];
                  Expr room =
                      Expr.ifLess(Expr.ZERO, before.compliances[l], fraction, Expr.ZERO)
                          .times(MOST_CHANGE);
                  Expr tense = Expr.ifLess(Expr.of(TRACE), fraction, room, Expr.ZERO);
                  return before
                      .compliances[l]
                      .times(before.pressures[l].minus(target))
                      .minus(fraction.times(strain))
                      .times(ratio)
                      .max(room.negate())
                      .min(Expr.ifLess(Expr.ZERO, before.pressure, room, tense));
                }));
    Expr[] fractions = each(l -> start.fractions[l].plus(changes[l]));
    Expr[] energies =
        each(
            l -> {
              Expr old = start.fractions[l].times(start.volume);
              Expr now = fractions[l].times(volume);
              Expr growth = now.minus(old);
              Expr fall = before.moduli[l].times(growth).over(now.plus(old).max(TINY));
              // Far from the others' pressure, a material works against that and not its own. Along
              // its isentrope one under tension would shrink and cool without end.
              Expr own = growth.times(before.pressures[l].minus(fall));
              return start.energies[l].minus(own.min(growth.times(before.pressure)));
            });
    return new Parts(volume, start.masses, fractions, energies);
  }

  /** Scales down the positive or the negative changes, so that they sum to zero. */
  private Expr[] balanced(Expr[] changes) {
    Expr up = Expr.sum(each(l -> changes[l].max(Expr.ZERO)));
    Expr down = Expr.sum(each(l -> changes[l].negate().max(Expr.ZERO)));
    Expr rising = up.min(down).over(up.max(TINY));
    Expr falling = up.min(down).over(down.max(TINY));
    return each(l -> changes[l].times(Expr.ifLess(Expr.ZERO, changes[l], rising, falling)));
  }

  /** The materials' energies, after they have shared by mass what their sum lacks of that one. */
  public static Expr[] summingTo(Expr energy, Expr[] masses, Expr[] energies) {
    Expr rest = energy.minus(Expr.sum(energies));
    Expr noise = Expr.sum(Expr.vector(energies.length, l -> energies[l].abs())).times(ROUND_OFF);
    return Expr.axpy(
        Expr.ifLess(rest.abs(), noise, Expr.ZERO, rest).over(Expr.sum(masses)), masses, energies);
  }
}
