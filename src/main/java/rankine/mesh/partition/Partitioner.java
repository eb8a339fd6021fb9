package rankine.mesh.partition;

import com.carrotsearch.hppc.LongArrayList;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.comm.Communicator;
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

  /**
   * This rank's cell in a grid of ranks, the first axis running fastest. Hosts with as many ranks
   * as the first get bricks of cells, as near to cubes as the grid allows.
   */
  private int cell(int[] grid) {
    int[] brick = new int[dimension];
    Arrays.fill(brick, 1);
    int perBrick =
        BigInteger.valueOf(placement.ranksBefore(1))
            .gcd(BigInteger.valueOf(comm.size()))
            .intValue();
    for (int rest = perBrick, factor = perBrick; rest > 1; ) {
      if (rest % factor != 0 || !BigInteger.valueOf(factor).isProbablePrime(Integer.SIZE)) {
        factor--;
        continue;
      }
      int shortest = -1;
      for (int axis = 0; axis < dimension; axis++) {
        if (grid[axis] / brick[axis] % factor == 0
            && (shortest < 0 || brick[axis] < brick[shortest])) {
          shortest = axis;
        }
      }
      brick[shortest] *= factor;
      rest /= factor;
    }
    int within = placement.place(comm.rank()) % perBrick;
    int bricks = placement.place(comm.rank()) / perBrick;
    int cell = 0;
    for (int axis = 0, stride = 1; axis < dimension; stride *= grid[axis++]) {
      int along = grid[axis] / brick[axis];
      cell += (bricks % along * brick[axis] + within % brick[axis]) * stride;
      bricks /= along;
      within /= brick[axis];
    }
    return cell;
  }

  private Subdomain block(int[] ranks) {
    long[] cells = ((BoxMesh) plan.base()).cells();
    long[] zones = new long[Math.toIntExact(plan.base().zoneCount() / comm.size())];
    long stride = 1;
    for (int axis = 0, rest = cell(ranks), inner = 1; axis < dimension; axis++) {
      int width = (int) (cells[axis] / ranks[axis]);
      for (int i = 0; i < zones.length; i++) {
        zones[i] += ((long) (rest % ranks[axis]) * width + i / inner % width) * stride;
      }
      stride *= cells[axis];
      inner *= width;
      rest /= ranks[axis];
    }
    return refine(plan, HilbertCurve.sort(plan.base(), zones), 0, "blocks, " + grid(ranks));
  }

  /** Cuts a mesh that has the zones of the plan's at some level. */
  private Subdomain slab(RefinedMesh serial, int[] slabs, String method) {
    Bounds bounds = serial.base().bounds();
    int bits = dimension * serial.levels();
    LongArrayList mine = new LongArrayList();
    int own = cell(slabs);
    for (long baseZone : HilbertCurve.sort(plan.base())) {
      for (long zone = baseZone << bits; zone < (baseZone + 1) << bits; zone++) {
        double[] centre = serial.centre(zone);
        int rank = 0;
        for (int axis = dimension - 1; axis >= 0; axis--) {
          double place = slabs[axis] * (centre[axis] - bounds.low()[axis]) / bounds.width(axis);
          // A centre on a dividing plane goes to the upper slab, whatever the round-off.
          rank = rank * slabs[axis] + Math.clamp((long) (place + 1e-9), 0, slabs[axis] - 1);
        }
        if (rank == own) {
          mine.add(zone);
        }
      }
    }
    return refine(plan, mine.toArray(), serial.levels(), method + ", " + grid(slabs));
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
