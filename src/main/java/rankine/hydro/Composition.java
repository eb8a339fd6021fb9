package rankine.hydro;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.fem.space.Spaces;
import rankine.hydro.lagrange.Remapper;
import rankine.hydro.lagrange.TimeLoop;
import rankine.hydro.remap.Filler;
import rankine.hydro.state.ZoneData;
import rankine.hydro.state.ZoneField;
import rankine.linalg.Vector;
import rankine.physics.Material;

/**
 * What the zones of a run with a remap hold, on this rank. All ranks must make the same calls.
 * Arrays on the host are batched as the energy is, with the values at its nodes.
 */
public final class Composition {
  private final Simulation simulation;
  private final Remapper remapper;
  private final Spaces spaces;

  Composition(Simulation simulation, Remapper remapper) {
    this.simulation = simulation;
    this.remapper = remapper;
    spaces = simulation.spaces();
  }

  /** All of the run's materials, in the order of their numbers. */
  public List<Material> materials() {
    return remapper.materials();
  }

  /** The share of the volume that each material has, by material. */
  public double[][] fractions() {
    if (materials().size() > 1) {
      var _ = simulation.readable();
      return IntStream.range(0, materials().size())
          .mapToObj(k -> remapper.fraction(k, "").read(spaces, simulation.machine().team()))
          .toArray(double[][]::new);
    }
    double[] ones = new double[spaces.localLayout(simulation.machine()).rows()];
    Arrays.fill(ones, 1);
    return new double[][] {ones};
  }

  /** For each zone, the place of the material that it has most of. */
  int[] prevailing() {
    var _ = simulation.readable();
    ZoneField all = ZoneField.of(spaces, fractionData());
    return IntStream.range(0, spaces.zoneCount())
        .map(zone -> prevailing(all.coefficients(zone), 0))
        .toArray();
  }

  /**
   * The place of the material that a zone has most of, from its {@link #fractionData} at that
   * start.
   */
  public int prevailing(double[] coefficients, int start) {
    int l2Dofs = spaces.shape().l2Dofs();
    int best = 0;
    double most = Double.NEGATIVE_INFINITY;
    for (int k = 0; materials().size() > 1 && k < materials().size(); k++) {
      double sum = Arrays.stream(coefficients, start + k * l2Dofs, start + (k + 1) * l2Dofs).sum();
      best = sum > most ? k : best;
      most = Math.max(most, sum);
    }
    return best;
  }

  /** The fractions' Bernstein coefficients, material by material; none for a single material. */
  public ZoneData fractionData() {
    return remapper.fractions();
  }

  /** What the remaps have done since t = 0. */
  public RemapLedger ledger() {
    return remapper.ledger();
  }

  /** Takes up what has been written into the stored fields. */
  public void resume(RemapLedger ledger) {
    simulation.change(loop -> remapper.resume(loop.state(), ledger));
  }

  /** Converts the mixed gases of release 0.1.0; see {@link Filler#withMixedGases}. */
  public void convert(double[] fractions, double[] densities) {
    Filler.withMixedGases(remapper.mixture(), simulation.readOnlyState(), fractions, densities);
  }

  /**
   * Makes the next step begin with a remap to the run's target, and be as long as the new mesh
   * allows. That rescues a state whose step has already fallen.
   */
  public void remapFirst() {
    simulation.change(TimeLoop::remapFirst);
  }

  /**
   * Remaps now, to nodes of the caller's choice. They must bound the same domain.
   *
   * @param position by component and node, as in {@link Fields}
   */
  public void moveTo(double[][] position) {
    double[][] agreed = simulation.fields().agreedPositions("position", position);
    simulation.change(
        loop -> {
          Vector target = loop.scratch().position();
          target.write(agreed);
          loop.remapTo(target);
        });
  }

  /** Makes these run just before and just after each remap, in place of any earlier ones. */
  public void surround(Runnable before, Runnable after) {
    remapper.surround(before, after);
  }

  /** For the remaps since the simulation was built. */
  public RemapFigures figures(Sizes sizes) {
    return remapper.figures(sizes.kinematicDofs().add(sizes.energyDofs()).doubleValue());
  }
}
