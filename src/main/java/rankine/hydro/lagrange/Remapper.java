package rankine.hydro.lagrange;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.basis.LagrangeBasis;
import rankine.fem.basis.ZoneMap;
import rankine.hydro.FiguresOfMerit;
import rankine.hydro.HydroSettings;
import rankine.hydro.OverRanks;
import rankine.hydro.RemapFigures;
import rankine.hydro.RemapLedger;
import rankine.hydro.Remapping;
import rankine.hydro.State;
import rankine.hydro.Work;
import rankine.hydro.remap.Filler;
import rankine.hydro.remap.MixedZones;
import rankine.hydro.remap.Mixture;
import rankine.hydro.remap.Remap;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.ShownField;
import rankine.hydro.state.ZoneData;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * A run's remaps: it makes them, renews what the steps keep of the masses, and counts. The methods
 * that change anything are collective.
 */
public final class Remapper implements AutoCloseable {
  /** A checkpoint has mixed zones if it has a section of this name. */
  public static final String MASSES = "masses";

  private final Discretisation fixed;
  private final Remapping remapping;
  private final List<Material> materials;
  private final Mixture mixture;

  private final Remap remap;
  private final ZoneData fractions;
  private final double[] gravity;
  private final boolean hasTolerance;
  private final Notices notices;
  private Runnable before = () -> {};
  private Runnable after = () -> {};
  private long remaps;
  private long substeps;
  private long halvings;
  private long skipped;
  private long nanos;
  private RemapLedger ledger = RemapLedger.NONE;
  private double work;
  private boolean warnedOfLimit;

  public Remapper(
      Discretisation fixed, HydroSettings settings, List<Material> materials, Notices notices) {
    this.fixed = fixed;
    remapping = settings.remapping();
    this.materials = materials;
    this.notices = notices;
    mixture = Objects.requireNonNull(fixed.mixture());
    gravity = settings.physics().gravity();
    hasTolerance = settings.stop().tolerance() > 0;
    remap =
        new Remap(
            mixture,
            (PartialAssembly) fixed.assembly(),
            remapping,
            new Remap.Boundary(
                fixed.boundaries().constraints(),
                settings.problem().hasPistons(),
                fixed.boundaries().openings()),
            fixed.velocitySolver());
    fractions =
        mixture
            .mixed
            .map(MixedZones::fractions)
            .orElse(ZoneData.of("fractions", mixture.offsets, 0));
    register(fixed.registry(), fixed.spaces().shape().points());
  }

  private void register(FieldRegistry registry, int points) {
    registry.store(ZoneData.of(MASSES, mixture.masses, points));
    registry.store(ZoneData.of("energy_offsets", mixture.offsets, points));
    if (mixture.mixed.isPresent()) {
      registry.store(mixture.mixed.get().masses());
      registry.store(mixture.mixed.get().parts());
      for (int k = 0; k < materials.size(); k++) {
        Material material = materials.get(k);
        String name =
            material.name().equals(material.law().name()) ? "material " + (k + 1) : material.name();
        registry.show(fraction(k, "volume fraction of " + name));
      }
    }
  }

  /** The fractions' Bernstein coefficients, material by material; none for a single material. */
  public ZoneData fractions() {
    return fractions;
  }

  /** One material's part of the {@link #fractions}. */
  public ShownField fraction(int material, String title) {
    LagrangeBasis basis = fixed.spaces().orders().thermoBasis();
    ZoneMap map = ZoneMap.power(basis.bernsteinValues(basis.nodes()), fixed.spaces().dimension());
    return new ShownField(
        ShownField.FRACTION + (material + 1), title, fractions, material * map.columns(), map);
  }

  public Mixture mixture() {
    return mixture;
  }

  /** In the order of the mixture's fields. */
  public List<Material> materials() {
    return materials;
  }

  /** Gives the zones their first materials; see {@link Filler#withRegions}. */
  public void start(State initial, int[] ofZones, Map<Integer, Filler.Cut> cuts) {
    Filler.withRegions(mixture, ofZones, cuts);
    remap.derive(initial);
    fixed
        .materialFields()
        .followRemaps(materials, mixture.mixed.map(MixedZones::parts), fixed.spaces().shape());
    renew();
  }

  /** Takes up what a checkpoint has written into the mixture. */
  public void resume(State state, RemapLedger soFar) {
    ledger = soFar;
    remap.derive(state);
    renew();
  }

  /** These run on either side of each remap, outside its time. */
  public void surround(Runnable first, Runnable last) {
    before = first;
    after = last;
  }

  boolean isDue(long step) {
    return step % remapping.every() == 0;
  }

  /** Remaps to the run's target, and returns what the caller's update then gives. */
  double apply(State state, double time, Supplier<Double> update) {
    return timed(state, time, () -> remap.apply(state), update);
  }

  /** Remaps to any mesh with the same boundary. */
  double moveTo(State state, Vector target, double time, Supplier<Double> update) {
    return timed(state, time, () -> remap.moveTo(state, target), update);
  }

  private double timed(
      State state, double time, Supplier<Remap.Outcome> move, Supplier<Double> update) {
    before.run();
    fixed.machine().device().synchronize();
    nanos -= System.nanoTime();
    double potential = fixed.potential(state);
    remap.setClock(time, time - ledger.time());
    Remap.Outcome outcome = move.get();
    if (!outcome.skipped()) {
      renew();
      fixed.materialFields().remapped(state.position());
      ledger =
          new RemapLedger(
              time,
              ledger.potentialChange() + fixed.potential(state) - potential,
              ledger.mass() + outcome.mass());
    }
    double result = update.get();
    fixed.machine().device().synchronize();
    nanos += System.nanoTime();
    count(outcome);
    after.run();
    return result;
  }

  private void renew() {
    fixed.velocitySolver().renew(mixture.inverseDiagonal);
    fixed.energySolver().prepare();
    fixed.boundaries().renew(mixture.masses);
    Discretisation.Gravity load = fixed.gravity();
    if (load != null) {
      remap.weigh(gravity, load.weight(), load.force());
    }
  }

  private void count(Remap.Outcome outcome) {
    work += outcome.work();
    substeps += outcome.substeps();
    halvings += outcome.halvings();
    if (!outcome.skipped()) {
      remaps++;
    } else if (skipped++ == 0) {
      notices.warn(
          "a remap was skipped, as the mesh is too tangled to move to its target. Lower --remap-every, or turn --remap on earlier in the run. This is reported once.");
    }
    if (outcome.unconverged() > 0 && hasTolerance && !warnedOfLimit) {
      warnedOfLimit = true;
      notices.warn(
          Text.format(
              "a velocity solve of the remap stopped at -cgm with its residual %.1e times above what -cgt asks. Raise -cgm. This is reported once.",
              outcome.unconverged()));
    }
  }

  /** What the boundaries have done in the remaps since the last call. */
  Work takeWork() {
    Work done = new Work(work, 0, 0);
    work = 0;
    return done;
  }

  public RemapLedger ledger() {
    return ledger;
  }

  /** For so many velocity and energy dofs. Collective. */
  public RemapFigures figures(double dofs) {
    OverRanks seconds = OverRanks.of(fixed.machine().comm(), 1e-9 * (double) nanos);
    return new RemapFigures(
        remaps,
        substeps,
        halvings,
        skipped,
        new FiguresOfMerit.Rate(1e-6 * dofs * (double) substeps, seconds),
        ledger.potentialChange(),
        ledger.mass());
  }

  @Override
  public void close() {
    remap.close();
  }
}
