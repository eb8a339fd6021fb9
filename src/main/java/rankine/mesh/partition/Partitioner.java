package rankine.mesh.partition;

import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.mesh.Bounds;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Ints;
import rankine.support.Notices;

/** Finds each rank's zones. No rank lists another's refined zones. */
public final class Partitioner {
  /**
   * METIS starts on the coarsest level that gives each rank the first of these counts of zones, and
   * goes on to finer ones while its parts are uneven. Coarse parts keep blocks of siblings whole,
   * which the kernels gather as vectors. The second count balances to under 1%, and bounds the cost
   * however large the run.
   */
  private static final int FEW_PER_RANK = 8;

  private static final int ENOUGH_PER_RANK = 256;

  /** The largest of even parts, against their mean. */
  private static final double EVEN = 1.01;

  private final MeshPlan plan;
  private final Communicator comm;
  private final int dimension;

  private Partitioner(MeshPlan plan, Communicator comm) {
    this.plan = plan;
    this.comm = comm;
    dimension = plan.dimension();
  }

  /** This rank's zones at the finest level. Collective. */
  public static Subdomain partition(
      MeshPlan plan, Communicator comm, Supplier<Optional<Metis>> metis, Notices notices) {
    Partitioner partitioner = new Partitioner(plan, comm);
    if (comm.size() == 1) {
      return partitioner.refine(HilbertCurve.sort(plan.base()), 0, "none");
    }
    return switch (plan.partitioning()) {
      case Partitioning.Blocks(int[] ranks) -> partitioner.block(ranks);
      case Partitioning.Cartesian(int[] slabs) -> partitioner.slab(slabs);
      case Partitioning.Graph() -> partitioner.byGraph(metis, notices);
    };
  }

  private Subdomain refine(long[] zones, int level, String method) {
    RefinedMesh finest = new RefinedMesh(plan.base(), plan.levels());
    return new Subdomain(finest, finest.descendants(zones, level), method);
  }

  private static String grid(int[] counts) {
    return Arrays.stream(counts).mapToObj(Integer::toString).collect(Collectors.joining(" x "));
  }

  private Subdomain block(int[] ranks) {
    long[] cells = ((BoxMesh) plan.base()).cells();
    long[] zones = new long[Math.toIntExact(plan.base().zoneCount() / comm.size())];
    long stride = 1;
    for (int axis = 0, rest = comm.rank(), inner = 1; axis < dimension; axis++) {
      int width = (int) (cells[axis] / ranks[axis]);
      for (int i = 0; i < zones.length; i++) {
        zones[i] += ((long) (rest % ranks[axis]) * width + i / inner % width) * stride;
      }
      stride *= cells[axis];
      inner *= width;
      rest /= ranks[axis];
    }
    return refine(HilbertCurve.sort(plan.base(), zones), 0, "blocks, " + grid(ranks));
  }

  private Subdomain slab(int[] slabs) {
    RefinedMesh serial = new RefinedMesh(plan.base(), plan.serialLevels());
    Bounds bounds = plan.base().bounds();
    int bits = dimension * plan.serialLevels();
    LongArrayList mine = new LongArrayList();
    for (long baseZone : HilbertCurve.sort(plan.base())) {
      for (long zone = baseZone << bits; zone < (baseZone + 1) << bits; zone++) {
        double[] centre = serial.centre(zone);
        int rank = 0;
        for (int axis = dimension - 1; axis >= 0; axis--) {
          double place = slabs[axis] * (centre[axis] - bounds.low()[axis]) / bounds.width(axis);
          // A centre on a dividing plane goes to the upper slab, whatever the round-off.
          rank = rank * slabs[axis] + Math.clamp((long) (place + 1e-9), 0, slabs[axis] - 1);
        }
        if (rank == comm.rank()) {
          mine.add(zone);
        }
      }
    }
    return refine(mine.toArray(), plan.serialLevels(), "Cartesian, " + grid(slabs));
  }

  /** The coarsest with that many zones for each rank, or else the serial mesh's. */
  private int levelWith(int perRank) {
    int level = 0;
    while (level < plan.serialLevels()
        && plan.base().zoneCount() << (dimension * level) < (long) perRank * comm.size()) {
      level++;
    }
    return level;
  }

  private Subdomain byGraph(Supplier<Optional<Metis>> loader, Notices notices) {
    int finest = levelWith(ENOUGH_PER_RANK);
    long[] curve = HilbertCurve.sort(plan.base());
    boolean tooFew = (long) curve.length << (dimension * finest) < 2L * comm.size();
    Optional<Metis> metis = comm.rank() == 0 && !tooFew ? loader.get() : Optional.empty();
    if (comm.max(metis.isPresent() ? 1 : 0) == 0) {
      notices.note(
          tooFew
              ? "the serial mesh has too few zones for METIS, so a space-filling curve divides it."
              : "METIS was not found, so a space-filling curve divides the mesh. Install libmetis5, or set RANKINE_METIS to the library.");
      long[] zones = new RefinedMesh(plan.base(), finest).descendants(curve, 0);
      int from = Ints.shareStart(zones.length, comm.size(), comm.rank());
      int to = Ints.shareStart(zones.length, comm.size(), comm.rank() + 1);
      return refine(Arrays.copyOfRange(zones, from, to), finest, "space-filling curve");
    }
    for (int level = levelWith(FEW_PER_RANK); ; level++) {
      RefinedMesh coarse = new RefinedMesh(plan.base(), level);
      long[] zones = coarse.descendants(curve, 0);
      int[] ranks =
          metis
              .map(
                  library ->
                      library.partition(
                          coarse.neighbours(zones), coarse.facesPerZone(), comm.size()))
              .orElseGet(() -> new int[zones.length]);
      comm.broadcast(ranks);
      long[] mine =
          IntStream.range(0, zones.length)
              .filter(i -> ranks[i] == comm.rank())
              .mapToLong(i -> zones[i])
              .toArray();
      if (level == finest || comm.max(mine.length) <= EVEN * zones.length / comm.size()) {
        return refine(mine, level, "METIS");
      }
    }
  }
}
