package rankine.cli.files;

import java.util.stream.Stream;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Options;
import rankine.cli.solve.Job;
import rankine.device.ZoneShape;
import rankine.hydro.Sizes;
import rankine.io.cell.CellShape;
import rankine.io.internal.probe.Probes;

/** What the output of a run adds to the memory of its busiest rank, in bytes. */
public final class OutputMemory {
  private OutputMemory() {}

  public static boolean writesFields(Options options) {
    return Stream.of(Flags.PARAVIEW, Flags.PRINT, Flags.VISIT, Flags.GLVIS, Flags.PNG)
        .anyMatch(options::get);
  }

  /** On a GPU, the probes' search has its own list of the zones' nodes. */
  public static double device(Job job, int ranks) {
    return job.options().usesGpu() && !job.output().names().isEmpty()
        ? job.mesh().zonesPerRank(ranks).doubleValue() * shape(job).nodes() * Integer.BYTES
        : 0;
  }

  private static ZoneShape shape(Job job) {
    return job.settings().orders().shape(job.mesh().base());
  }

  public static double heap(Job job, int ranks) {
    return fields(job, ranks) + (job.output().names().isEmpty() ? 0 : probes(job, ranks));
  }

  /** On a CPU, their search lists the zones at each corner, with a head for every row. */
  private static double probes(Job job, int ranks) {
    boolean gpu = job.options().usesGpu();
    ZoneShape shape = shape(job);
    double ints = gpu ? 0 : shape.nodes() + (1 << shape.dimension());
    return Probes.heap(job.output(), shape, job.options().get(Flags.PNG), gpu)
        + job.mesh().zonesPerRank(ranks).doubleValue() * ints * Integer.BYTES;
  }

  private static double fields(Job job, int ranks) {
    Options options = job.options();
    if (!writesFields(options) && options.path(Flags.CHECKPOINT).isEmpty()) {
      return 0;
    }
    Sizes sizes = job.sizes();
    double share = job.mesh().zonesPerRank(ranks).doubleValue() / sizes.zones().doubleValue();
    int dimension = job.mesh().dimension();
    double nodes =
        sizes.zones().doubleValue()
            * CellShape.of(dimension, job.mesh().base().isSimplicial())
                .nodeCount(job.settings().orders().kinematic());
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
      writer = 2 * share * records;
    } else if (options.get(Flags.PARAVIEW)) {
      writer = 3 * share * nodes;
    }
    if (options.remapping().isOn()) {
      // A checkpoint brings one array of the points at a time to the host.
      writer = Math.max(writer, share * sizes.points().doubleValue());
    }
    return Double.BYTES * (share * state + writer);
  }
}
