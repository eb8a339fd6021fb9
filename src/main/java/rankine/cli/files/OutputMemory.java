package rankine.cli.files;

import rankine.cli.flags.Flags;
import rankine.cli.flags.TypedPath;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Orders;
import rankine.hydro.Sizes;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Settings;
import rankine.io.cases.CaseOutput;
import rankine.io.format.CellShape;
import rankine.io.probe.Probes;
import rankine.mesh.MeshPlan;

/** What the output of a run adds to the memory of its busiest rank, in bytes. */
public record OutputMemory(Options options, MeshPlan mesh, Orders orders, CaseOutput output) {

  public boolean writesFields() {
    return options.get(Flags.GLVIS) || !Series.chosen(options).isEmpty();
  }

  /** On a GPU, the probes' search has its own list of the zones' nodes. */
  public double device(int ranks) {
    return Flags.usesGpu(options) && !output.names().isEmpty()
        ? mesh.zonesPerRank(ranks).doubleValue() * shape().nodes() * Integer.BYTES
        : 0;
  }

  private ZoneShape shape() {
    return orders.shape(mesh.base());
  }

  public double heap(int ranks) {
    return fields(ranks) + (output.names().isEmpty() ? 0 : probes(ranks));
  }

  /** On a CPU, their search lists the zones at each corner, with a head for every row. */
  private double probes(int ranks) {
    boolean gpu = Flags.usesGpu(options);
    ZoneShape shape = shape();
    double ints = gpu ? 0 : shape.nodes() + (1 << shape.dimension());
    return Probes.heap(output, shape, options.get(Flags.PNG), gpu)
        + mesh.zonesPerRank(ranks).doubleValue() * ints * Integer.BYTES;
  }

  private double fields(int ranks) {
    if (!writesFields() && TypedPath.of(options, Flags.CHECKPOINT).isEmpty()) {
      return 0;
    }
    Sizes sizes = Sizes.of(mesh, orders);
    double share = mesh.zonesPerRank(ranks).doubleValue() / sizes.zones().doubleValue();
    int dimension = mesh.dimension();
    double nodes =
        sizes.zones().doubleValue()
            * CellShape.of(dimension, mesh.base().isSimplicial()).nodeCount(orders.kinematic());
    double energies = sizes.energyDofs().doubleValue();
    // In doubles over the whole mesh: position, velocity, energy and density by dof; by zone, the
    // pressure and the material too.
    double state = 2 * (sizes.kinematicDofs().doubleValue() + energies);
    double records = 2 * dimension * nodes + 4 * energies;
    // The writers take turns. MFEM's records are packed, received and sorted; a VTK array is held
    // whole, with three values for each node.
    double writer = 0;
    if (options.get(Flags.PRINT) || options.get(Flags.GLVIS)) {
      writer = (2 + share) * records;
    } else if (options.get(Flags.VISIT)) {
      writer = (ranks > 1 ? 3 : 2) * share * records;
    } else if (options.get(Flags.PARAVIEW)) {
      // A host's first rank holds the array of the others too.
      writer = (ranks > 1 ? 6 : 3) * share * nodes;
    }
    if (Settings.remapping(options).isOn()) {
      // A checkpoint brings one array of the points at a time to the host.
      writer = Math.max(writer, share * sizes.points().doubleValue());
    }
    return Double.BYTES * (share * state + writer);
  }
}
