package rankine.physics;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.physics.burn.Explosive;
import rankine.physics.eos.EnergySearch;
import rankine.physics.eos.FormulaLaw;
import rankine.physics.eos.IdealGas;
import rankine.physics.eos.Jwl;
import rankine.physics.eos.PressureFloor;
import rankine.physics.eos.StiffenedGas;
import rankine.physics.strength.Strength;
import rankine.support.Text;

/** An equation of state with its constants, evaluated on the host. */
public final class Material {
  private static final int NEWTON_STEPS = 8;

  private final String name;
  private final EquationOfState law;
  private final double[] constants;
  private final Optional<Explosive> explosive;
  private final Strength strength;

  /** Made on first use. Threads that race for it make equal ones. */
  private @Nullable Programs programs;

  /** Most of a region's points ask for the same search. */
  private Found latest = new Found(Double.NaN, Double.NaN, Double.NaN);

  private record Found(double density, double pressure, double energy) {}

  private record Programs(
      Program pressure, Program soundSpeed, Program energy, Program leastEnergy) {}

  /** Takes the constants in the order of {@link EquationOfState#constants}. */
  public Material(EquationOfState law, double... constants) {
    this(law.name(), law, constants);
  }

  /** The same with a name of its own, for messages. */
  public Material(String name, EquationOfState law, double... constants) {
    this(name, law, constants, Optional.empty(), Strength.NONE);
  }

  private Material(
      String name,
      EquationOfState law,
      double[] constants,
      Optional<Explosive> explosive,
      Strength strength) {
    this.strength = strength;
    this.explosive = explosive;
    this.name = name;
    this.law = law;
    this.constants = constants.clone();
  }

  private Programs programs() {
    Programs known = programs;
    if (known == null) {
      Expr[] values = constantValues();
      known =
          new Programs(
              Program.of(List.of(law.pressure(Expr.input(0), Expr.input(1), values))),
              Program.of(List.of(law.soundSpeed(Expr.input(0), Expr.input(1), values))),
              Program.of(List.of(law.energy(Expr.input(0), Expr.input(1), values))),
              Program.of(List.of(law.leastEnergy(Expr.input(0), values))));
      programs = known;
    }
    return known;
  }

  /** Its name in the case, or else its law's. */
  public String name() {
    return name;
  }

  public EquationOfState law() {
    return law;
  }

  /** In the order of {@link EquationOfState#constants}. */
  public List<Double> constants() {
    return Arrays.stream(constants).boxed().toList();
  }

  /** The explosive that has these products. */
  public Material with(Explosive unlit) {
    return new Material(name, law, constants, Optional.of(unlit), strength);
  }

  /** The solid that has this law of pressure. */
  public Material with(Strength own) {
    return new Material(name, law, constants, explosive, own);
  }

  /** What it bears beside pressure. */
  public Strength strength() {
    return strength;
  }

  /** How it detonates, if it starts unlit. */
  public Optional<Explosive> explosive() {
    return explosive;
  }

  double constant(int number) {
    return constants[number];
  }

  /** Whether the other has the same law and the same constants. */
  public boolean isLike(Material other) {
    return law.equals(other.law) && Arrays.equals(constants, other.constants);
  }

  public double pressure(double density, double specificEnergy) {
    return programs().pressure().evaluate(density, specificEnergy)[0];
  }

  public double soundSpeed(double density, double specificEnergy) {
    return programs().soundSpeed().evaluate(density, specificEnergy)[0];
  }

  private Expr[] constantValues() {
    return Arrays.stream(constants).mapToObj(Expr::of).toArray(Expr[]::new);
  }

  private EquationOfState unfloored() {
    return law instanceof PressureFloor floored ? floored.law() : law;
  }

  /** As the kernels compute it. */
  public Expr pressure(Expr density, Expr specificEnergy) {
    return law.pressure(density, specificEnergy, constantValues());
  }

  /** As the kernels compute it. */
  public Expr soundSpeed(Expr density, Expr specificEnergy) {
    // A law may differentiate by its arguments, which here may be constants.
    return programs().soundSpeed().apply(input -> input == 0 ? density : specificEnergy).getFirst();
  }

  /** As the kernels compute it. */
  public Expr leastEnergy(Expr density) {
    return law.leastEnergy(density, constantValues());
  }

  /** As the kernels compute it; no number if there is none. A formula takes Newton's method. */
  public Expr energy(Expr density, Expr atPressure) {
    Expr energy = law.energy(density, atPressure, constantValues());
    if (!(unfloored() instanceof FormulaLaw plain)) {
      return energy;
    }
    Expr miss = Expr.ZERO;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      Expr slope = slope(plain, density, energy);
      miss = plain.formula().apply(density, energy).minus(atPressure);
      miss = Expr.ifLess(miss.abs(), Expr.of(Double.MIN_NORMAL), Expr.ZERO, miss.over(slope));
      energy = energy.minus(miss);
    }
    return Expr.ifLess(energy.abs().times(1e-8), miss.abs(), Expr.of(Double.NaN), energy);
  }

  /** Grüneisen's Γ = (∂p/∂e) / ρ, as the kernels compute it. */
  public Expr gruneisen(Expr density, Expr specificEnergy) {
    return slope(law, density, specificEnergy).over(density);
  }

  private Expr slope(EquationOfState of, Expr density, Expr energy) {
    Expr variable = Expr.input(1);
    return Program.of(
            List.of(of.pressure(Expr.input(0), variable, constantValues()).derivative(variable)))
        .apply(input -> input == 0 ? density : energy)
        .getFirst();
  }

  /** Why the law cannot be used at that state, if it cannot. */
  public Optional<String> fault(double density, double specificEnergy) {
    boolean hasPressure = Double.isFinite(pressure(density, specificEnergy));
    return hasPressure && Double.isFinite(soundSpeed(density, specificEnergy))
        ? Optional.empty()
        : Optional.of(
            Text.format(
                "the material '%s' has no finite %s at rho = %.8g and e = %.8g",
                name, hasPressure ? "speed of sound" : "pressure", density, specificEnergy));
  }

  /** The specific internal energy that gives a pressure; no number if there is none. */
  public double energy(double density, double atPressure) {
    double energy = programs().energy().evaluate(density, atPressure)[0];
    if (!(unfloored() instanceof FormulaLaw)) {
      return energy;
    }
    Found found = latest;
    if (found.density() != density || found.pressure() != atPressure) {
      double root =
          EnergySearch.root(
              e -> pressure(density, e) - atPressure, energy, 4e-15 * Math.abs(atPressure));
      found = new Found(density, atPressure, root);
      latest = found;
    }
    return found.energy();
  }

  /** The specific internal energy below which the law does not hold. */
  public double leastEnergy(double density) {
    return programs().leastEnergy().evaluate(density)[0];
  }

  /** The pressure below which the law never goes, as far as that is known. */
  public double leastPressure() {
    EquationOfState plain = unfloored();
    double own =
        plain instanceof IdealGas || plain instanceof Jwl
            ? 0
            : plain instanceof StiffenedGas ? 0 - constants[1] : Double.NEGATIVE_INFINITY;
    return law instanceof PressureFloor ? Math.max(own, constants[constants.length - 1]) : own;
  }
}
