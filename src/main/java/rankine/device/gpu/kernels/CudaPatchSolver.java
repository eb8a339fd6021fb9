package rankine.device.gpu.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.Transport;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.CudaCalls.CudaEvent;
import rankine.device.gpu.cuda.CudaCalls.CudaModule;
import rankine.device.gpu.cuda.CudaCalls.CudaStream;
import rankine.device.gpu.cuda.CudaMemory;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.NeighbourExchange;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.ResidentSolver;
import rankine.device.kernel.Restriction;

/**
 * Launches solve.cu. On one rank a single kernel makes all the sweeps of a solve. On several, a
 * sweep is a launch for the border, whose messages then leave, and one for the interior.
 */
final class CudaPatchSolver implements ResidentSolver {
  /** The members of a Progress in solve.cu. */
  private static final int ACTIVE = 0;

  private static final int ITERATIONS = 1;

  private static final int PROGRESS = 9;

  /**
   * A system property: a factor on a cooperative launch's blocks, by which a test has it refused.
   */
  private static final String OVERBOOKING = "rankine.cuda.overbooking";

  /** A block of the kernels that pack and add messages. */
  static final int BESIDE_THREADS = 128;

  private static final int SUMS = 3;

  /** The members of a Totals in solve.cu. */
  private static final int TOTALS = 2;

  private static final int VECTOR_THREADS = 256;

  /** A sweep with messages is a dozen calls, which a graph makes in one. */
  private static final int SWEEPS_IN_GRAPH = 8;

  private final CudaDevice device;
  private final CudaModule module;
  private final Matrix matrix;
  private final DeviceVector diagonal;
  private final int components;
  private final double tolerance;
  private final int limit;
  private final int patches;
  private final int borderPatches;
  private final int nodeCount;
  private final int blocks;
  private final long zones;
  private final long headers;
  private final long nodes;
  private final long origins;
  private final long links;
  private final long projectorOf;
  private final @Nullable DoubleArray projectors;
  private final DoubleArray rows;
  private final DoubleArray weights;
  private final DoubleArray control;
  private final CudaArray totals;
  private final double[] progress;
  private final Kernel sweeps;
  private final Kernel copyWeights;
  private final Kernel copyDiagonal;

  private final Kernel leave;
  private final @Nullable Ranks ranks;

  /** Whether the driver takes a whole solve as one launch. */
  private boolean together = true;

  /** The sweeps that the last solve took. */
  private int expected = 1;

  /** The right-hand side, which only the first sweep reads. */
  private @Nullable DeviceVector given;

  /** The mass operator. {@code curve} has each zone's place on a Z-curve. */
  record Matrix(Restriction restriction, long[] curve, PatchShape shape, DoubleArray weights) {}

  CudaPatchSolver(
      CudaDevice device,
      CudaModule module,
      Matrix matrix,
      HookedSweep.Rows nodal,
      double tolerance,
      int limit) {
    this.device = device;
    this.module = module;
    this.tolerance = tolerance;
    this.limit = limit;
    this.matrix = matrix;
    PatchShape shape = matrix.shape;
    diagonal = nodal.diagonal();
    components = nodal.components();
    sweeps = sweepsIn(device.stream());
    blocks = device.multiprocessors() * Math.min(shape.blocks(), sweeps.residentBlocks());
    Patches groups =
        Patches.of(matrix.restriction, matrix.curve, shape.zones(), device.team())
            .inTurnsOf(blocks);
    PatchPlan plan =
        new PatchPlan(matrix.restriction, shape, groups, diagonal.owned(), device.team());
    patches = groups.count();

    nodeCount = plan.nodes.length;
    CudaMemory memory = device.memory();
    Projectors walls = nodal.projectors();
    projectorOf = walls == null ? 0 : memory.ints(plan.project(walls.rows(), device.team()));
    projectors = walls == null ? null : walls.entries();
    zones = memory.ints(groups.zones());
    headers = memory.ints(plan.headers);
    nodes = memory.copyOf(MemorySegment.ofArray(plan.nodes));
    origins = memory.ints(plan.origins);
    links = memory.copyOf(MemorySegment.ofArray(plan.links()));
    rows = memory.doubles(plan.doubles());
    weights = memory.doubles((long) groups.zones().length * shape.zone().points());
    control = memory.doubles(controlDoubles(components));
    totals = memory.doubles(TOTALS);
    progress = new double[components * PROGRESS];
    borderPatches = groups.border();
    copyWeights = vectorKernel("copyWeights");
    copyDiagonal = vectorKernel("copyDiagonal");

    leave = vectorKernel("leave");
    ranks = nodal.exchange() == null ? null : new Ranks(nodal.exchange(), plan);
    renew();
  }

  /** The size of a Control in solve.cu. */
  static int controlDoubles(int components) {
    return 3 * (PROGRESS + SUMS) * components + 1;
  }

  private Kernel sweepsIn(CudaStream stream) {
    PatchShape shape = matrix.shape;
    return new Kernel(module, "sweeps", stream, shape.blockThreads(), shape.sharedBytes());
  }

  private Kernel vectorKernel(String name) {
    return new Kernel(module, name, device.stream(), VECTOR_THREADS, 0);
  }

  @Override
  public void renew() {
    copyWeights.put(matrix.weights).put(weights).put(zones).put(weights.length());
    copyWeights.launch(device.vectorBlocks(weights.length()));
    transfer(copyDiagonal, diagonal);
  }

  private void transfer(Kernel kernel, DeviceVector vector) {
    kernel.put(rows).put(control).put(nodes).put(nodeCount);
    kernel
        .put(vector)
        .put(vector.stride())
        .put(origins)
        .put(totals)
        .launch(Math.ceilDiv(nodeCount, VECTOR_THREADS));
  }

  @Override
  public void solve(DeviceVector b, DeviceVector x) {
    given = b;
    if (ranks != null) {
      ranks.solve();
    } else if (!together || !launchTogether()) {
      iterate(0, number -> launch(0, patches, number));
    }

    transfer(leave, x);
  }

  @Override
  public Result take() {
    double[] taken = new double[TOTALS];
    totals.read(0, taken, TOTALS);
    totals.clear();
    return new Result((int) taken[0], taken[1]);
  }

  private boolean launchTogether() {
    together =
        prepare(sweeps, 0, patches, 1, limit + 1L)
            .launchTogether(Math.min(blocks, patches) * Integer.getInteger(OVERBOOKING, 1));
    if (!together) {
      device
          .notices()
          .note(
              "the GPU refuses a cooperative launch, as under a limited MPS, so each iteration of a solve is a launch of its own.");
    }
    return together;
  }

  /** A converged component ignores further sweeps, so many can be queued without asking. */
  private void iterate(int queued, IntConsumer sweep) {
    int done = queued;
    while (done < expected || goesOn(done)) {
      sweep.accept(++done);
    }
    expected = 1;
    for (double count : member(ITERATIONS)) {
      expected = Math.max(expected, (int) count);
    }
  }

  /** Whether the solve needs more sweeps. A launch over no patches judges the last one. */
  private boolean goesOn(int done) {
    launch(0, 0, done + 1);
    control.read(0, progress, progress.length);
    return isActive();
  }

  private boolean isActive() {
    return Arrays.stream(member(ACTIVE)).anyMatch(active -> active != 0);
  }

  private void launch(int firstPatch, int endPatch, int number) {
    prepare(sweeps, firstPatch, endPatch, number, number)
        .launch(Math.clamp(endPatch - firstPatch, 1, blocks));
  }

  private double[] member(int place) {
    double[] values = new double[components];
    for (int c = 0; c < components; c++) {
      values[c] = progress[c * PROGRESS + place];
    }
    return values;
  }

  private Kernel prepare(
      Kernel kernel, int firstPatch, int endPatch, int firstSweep, long lastSweep) {
    kernel.put(rows).put(control).put(headers).put(nodes).put(links).put(weights);
    return kernel
        .put(firstPatch)
        .put(endPatch)
        .put(firstSweep)
        .put(lastSweep)
        .put(limit)
        .putReal(tolerance)
        .put(projectorOf)
        .put(projectors)
        .put(given)
        .put(diagonal.stride())
        .put(origins);
  }

  /** The sweeps of a rank that has others beside it. */
  private final class Ranks {
    private final NeighbourExchange exchange;
    private final HaloPlan halo;
    private final Kernel pack = new Kernel(module, "pack", device.stream(), BESIDE_THREADS, 0);
    private final Kernel addIncoming =
        new Kernel(module, "addIncoming", device.stream(), BESIDE_THREADS, 0);
    private final DoubleArray outgoing;
    private final DoubleArray incoming;
    private final long sent;
    private final long shared;
    private final long starts;
    private final long terms;
    private final CudaStream beside = device.yieldingStream();
    private final Kernel interior = sweepsIn(beside);
    private final CudaEvent begun = device.event();
    private final CudaEvent swept = device.event();

    /** By the count of sweeps before them. */
    private final Map<Integer, Runnable> graphs = new HashMap<>();

    Ranks(NeighbourExchange exchange, PatchPlan plan) {
      this.exchange = exchange;
      halo = exchange.plan;
      outgoing = exchange.outgoing();
      incoming = exchange.incoming();
      sent = device.memory().copyOf(MemorySegment.ofArray(plan.nodesOf(halo.sent())));
      shared = device.memory().copyOf(MemorySegment.ofArray(plan.nodesOf(halo.rows())));
      starts = device.memory().ints(halo.starts());
      terms = device.memory().ints(halo.terms());
    }

    /**
     * Through MPI the host waits twice in a sweep: for the border, and for the sums. With those it
     * reads what the sweep made of the one before, so the last sweep only finds that the solve has
     * ended.
     */
    void solve() {
      Transport transport = exchange.transport;
      if (transport.staysOnDevice()) {
        // The first sweep is no part of a graph, as its right-hand side changes.
        sweepAndSum(1);
        int done = 1;
        for (; done + SWEEPS_IN_GRAPH <= expected; done += SWEEPS_IN_GRAPH) {
          graphs.computeIfAbsent(done, this::recordAfter).run();
        }
        iterate(done, this::sweepAndSum);
        return;
      }
      int number = 0;
      do {
        sweep(++number);
        transport.sumAndRead(control, sums(number), SUMS * components, progress);
      } while (isActive());
    }

    private Runnable recordAfter(int done) {
      return exchange.transport.record(
          () -> IntStream.rangeClosed(done + 1, done + SWEEPS_IN_GRAPH).forEach(this::sweepAndSum));
    }

    private void sweepAndSum(int number) {
      sweep(number);
      exchange.transport.sum(control, sums(number), SUMS * components);
    }

    /** Where a sweep's sums lie in the Control. */
    private int sums(int number) {
      return (3 * PROGRESS + number % 3 * SUMS) * components;
    }

    /**
     * The interior runs beside the border, in a stream that yields. It has a block for each patch,
     * as blocks that stay would fill the GPU and keep NCCL's kernel waiting until they end.
     */
    private void sweep(int number) {
      CudaStream main = device.stream();
      main.record(begun);
      launch(0, borderPatches, number);
      beside.await(begun);
      if (borderPatches < patches) {
        prepare(interior, borderPatches, patches, number, number).launch(patches - borderPatches);
      }
      beside.record(swept);
      message(pack, sent, halo.sent().length, outgoing, number);
      exchange.send();
      exchange.await();
      // No interior patch has these rows.
      message(addIncoming, shared, halo.rows().length, incoming, number);
      main.await(swept);
    }

    private void message(Kernel kernel, long list, int count, DoubleArray message, int number) {
      kernel.put(rows).put(control).put(list).put(count).put(message).put(number);
      kernel
          .put(starts)
          .put(terms)
          .launch(
              components * Math.min(Math.ceilDiv(count, BESIDE_THREADS), device.multiprocessors()));
    }
  }
}
