package rankine.mesh.partition;

import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.comm.CrystalRouter;
import rankine.comm.Placement;
import rankine.mesh.Bounds;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Ints;
import rankine.support.Notices;

/**
 * Finds each rank's zones, so that those of a host lie together. No rank lists the refined zones of
 * another host.
 */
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
  public static final double EVEN = 1.01;

  private final MeshPlan plan;
  private final Communicator comm;
  private final int dimension;
  private final Placement placement;

  private Partitioner(MeshPlan plan, Communicator comm) {
    this.plan = plan;
    this.comm = comm;
    dimension = plan.dimension();
    placement = comm.placement();
  }

  /** This rank's zones at the finest level. Collective. */
  public static Subdomain partition(
      MeshPlan plan, Communicator comm, Supplier<Optional<Metis>> metis, Notices notices) {
    if (comm.size() == 1) {
      return refine(plan, HilbertCurve.sort(plan.base()), 0, "none");
    }
    Partitioner partitioner = new Partitioner(plan, comm);
    return switch (plan.partitioning()) {
      case Partitioning.Blocks(int[] ranks) -> partitioner.block(ranks);
      case Partitioning.Cartesian(int[] slabs) ->
          partitioner.slab(new RefinedMesh(plan.base(), plan.serialLevels()), slabs, "Cartesian");
      case Partitioning.Graph() ->
          EvenBlocks.of(plan, comm.size())
              .map(blocks -> partitioner.slab(blocks.mesh(), blocks.ranks(), "blocks"))
              .orElseGet(() -> partitioner.byGraph(metis, notices));
    };
  }

  private static Subdomain refine(MeshPlan plan, long[] zones, int level, String method) {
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
    int[] cell = new RankGrid(comm, ranks).cellOf(comm.rank());
    for (int axis = 0, inner = 1; axis < dimension; axis++) {
      int width = (int) (cells[axis] / ranks[axis]);
      for (int i = 0; i < zones.length; i++) {
        zones[i] += ((long) cell[axis] * width + i / inner % width) * stride;
      }
      stride *= cells[axis];
      inner *= width;
    }
    return refine(plan, HilbertCurve.sort(plan.base(), zones), 0, "blocks, " + grid(ranks));
  }

  /** Cuts a mesh that has the zones of the plan's at some level. */
  private Subdomain slab(RefinedMesh serial, int[] slabs, String method) {
    int bits = dimension * serial.levels();
    List<long[]> runs = runsInSlab(serial, slabs);
    runs.sort(Comparator.comparingLong(run -> run[0]));
    Map<Long, LongArrayList> byBaseZone = new TreeMap<>();
    for (long[] run : runs) {
      LongArrayList zones = byBaseZone.computeIfAbsent(run[0] >> bits, _ -> new LongArrayList());
      LongStream.range(run[0], run[1]).forEach(zones::add);
    }
    long[] baseZones = byBaseZone.keySet().stream().mapToLong(Long::longValue).toArray();
    LongArrayList mine = new LongArrayList();
    for (long baseZone : HilbertCurve.sort(plan.base(), baseZones)) {
      mine.addAll(byBaseZone.get(baseZone));
    }
    return refine(plan, mine.toArray(), serial.levels(), method + ", " + grid(slabs));
  }

  /**
   * Each rank looks at an equal share of the zones, and tells their owners.
   *
   * @return the first and the end of each run of this rank's zones, none of which spans base zones
   */
  private List<long[]> runsInSlab(RefinedMesh serial, int[] slabs) {
    RankGrid ranks = new RankGrid(comm, slabs);
    CrystalRouter router = new CrystalRouter(comm);
    long first = Ints.shareStart(serial.zoneCount(), comm.size(), comm.rank());
    long end = Ints.shareStart(serial.zoneCount(), comm.size(), comm.rank() + 1);
    Bounds bounds = serial.base().bounds();
    int[] cell = new int[dimension];
    int owner = -1;
    for (long zone = first; zone < end; zone++) {
      double[] centre = serial.centre(zone);
      for (int axis = 0; axis < dimension; axis++) {
        double place = slabs[axis] * (centre[axis] - bounds.low()[axis]) / bounds.width(axis);
        // A centre on a dividing plane goes to the upper slab, whatever the round-off.
        cell[axis] = Math.clamp((long) (place + 1e-9), 0, slabs[axis] - 1);
      }
      int next = ranks.rankAt(cell);
      if (zone > first && (next != owner || serial.baseZone(zone) != serial.baseZone(first))) {
        router.add(owner, first, zone);
        first = zone;
      }
      owner = next;
    }
    if (first < end) {
      router.add(owner, first, end);
    }
    return router.deliver();
  }

  /** The coarsest with that many zones for each rank, or else the serial mesh's. */
  private int levelWith(int perRank) {
    int level = 0;
    while (level < plan.serialLevels() && zonesAt(level) < (long) perRank * comm.size()) {
      level++;
    }
    return level;
  }

  /** METIS divides the mesh among the hosts, and then each host's first rank divides its share. */
  private Subdomain byGraph(Supplier<Optional<Metis>> loader, Notices notices) {
    int finest = levelWith(ENOUGH_PER_RANK);
    long[] curve = HilbertCurve.sort(plan.base());
    boolean tooFew = zonesAt(finest) < 2L * comm.size();
    boolean leads = placement.localRank(comm.rank()) == 0;
    Optional<Metis> metis = leads && !tooFew ? loader.get() : Optional.empty();
    if (comm.max(leads && metis.isEmpty() ? 1 : 0) > 0) {
      notices.note(
          tooFew
              ? "the serial mesh has too few zones for METIS, so a space-filling curve divides it."
              : "METIS was not found, so a space-filling curve divides the mesh. Install libmetis5, or set RANKINE_METIS to the library.");
      int place = placement.place(comm.rank());
      long[] zones =
          HostShares.stretch(
              curve,
              dimension * finest,
              Ints.shareStart(zonesAt(finest), comm.size(), place),
              Ints.shareStart(zonesAt(finest), comm.size(), place + 1));
      return refine(plan, zones, finest, "space-filling curve");
    }
    HostShares hosts = new HostShares(plan.base(), curve, comm, metis);
    for (int level = levelWith(FEW_PER_RANK); ; level++) {
      double most = EVEN * (double) zonesAt(level) / comm.size();
      // Where even the best parts would be uneven, METIS is not asked.
      if (level == finest || (double) Math.ceilDiv(zonesAt(level), comm.size()) <= most) {
        long[] mine = withinHost(hosts.zones(level), level, metis);
        if (level == finest || comm.max(mine.length) <= most) {
          return refine(plan, mine, level, "METIS");
        }
      }
    }
  }

  private long zonesAt(int level) {
    return plan.base().zoneCount() << (dimension * level);
  }

  /** This rank's part of its host's zones, which only the host's first rank has. */
  private long[] withinHost(long[] zones, int level, Optional<Metis> metis) {
    int[] mates = placement.hostMates(comm.rank());
    if (metis.isEmpty()) {
      return comm.exchange(new int[] {mates[0]}, new long[1][0])[0];
    }
    int[] ranks = metis.get().partition(new RefinedMesh(plan.base(), level), zones, mates.length);
    LongArrayList[] parts =
        Stream.generate(LongArrayList::new).limit(mates.length).toArray(LongArrayList[]::new);
    for (int i = 0; i < zones.length; i++) {
      parts[ranks[i]].add(zones[i]);
    }
    var _ =
        comm.exchange(
            Arrays.copyOfRange(mates, 1, mates.length),
            Arrays.stream(parts).skip(1).map(LongArrayList::toArray).toArray(long[][]::new));
    return parts[0].toArray();
  }
}
