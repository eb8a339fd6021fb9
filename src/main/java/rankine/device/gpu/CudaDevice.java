package rankine.device.gpu;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.Accelerator;
import rankine.device.Batching;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.KernelDump;
import rankine.device.Mailbox;
import rankine.device.MemoryScope;
import rankine.device.Stopwatch;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.CudaCalls;
import rankine.device.gpu.cuda.CudaCalls.CudaEvent;
import rankine.device.gpu.cuda.CudaCalls.CudaGraph;
import rankine.device.gpu.cuda.CudaCalls.CudaModule;
import rankine.device.gpu.cuda.CudaCalls.CudaStream;
import rankine.device.gpu.cuda.CudaMailbox;
import rankine.device.gpu.cuda.CudaMemory;
import rankine.device.gpu.cuda.CudaScopes;
import rankine.device.gpu.cuda.CudaStopwatch;
import rankine.device.gpu.cuda.Driver;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.gpu.cuda.KernelBuilder;
import rankine.device.gpu.kernels.CudaAssemblyKernels;
import rankine.device.gpu.kernels.CudaBatchKernels;
import rankine.device.gpu.kernels.CudaCgKernels;
import rankine.device.gpu.kernels.CudaDslashKernels;
import rankine.device.gpu.kernels.CudaHaloKernels;
import rankine.device.gpu.kernels.CudaLineSolves;
import rankine.device.gpu.kernels.CudaPassKernels;
import rankine.device.gpu.kernels.CudaProbeKernels;
import rankine.device.gpu.kernels.CudaSparseKernels;
import rankine.device.gpu.kernels.CudaSurfaceKernel;
import rankine.device.gpu.kernels.CudaVectorKernels;
import rankine.device.gpu.kernels.CudaWallKernels;
import rankine.device.gpu.kernels.CudaZoneCompiler;
import rankine.device.gpu.kernels.KernelSource;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.BatchKernels;
import rankine.device.kernel.CgKernels;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.DslashKernels;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.LatticeShape;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.LineSolves;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.PointProgram;
import rankine.device.kernel.ProbeKernels;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.SparseKernels;
import rankine.device.kernel.SurfaceKernel;
import rankine.device.kernel.VectorKernels;
import rankine.device.kernel.WallKernels;
import rankine.device.kernel.ZoneCompiler;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;
import rankine.support.threads.Background;
import rankine.support.threads.Team;

/** One GPU with one main stream. Only the thread that made it may use it. */
public final class CudaDevice implements Device, Accelerator {
  private static final int VECTOR_THREADS = 256;

  /** Shared memory that the kernels declare themselves, for their reductions. */
  private static final int STATIC_SHARED_BYTES = 1024;

  private final int number;
  private final Team team;

  private final CudaCalls calls = Driver.calls();
  private final Background<Runnable> starting;

  private final Notices notices;
  private final KernelBuilder builder;
  private final int capability;
  private final int driverVersion;
  private final int multiprocessors;
  private final Background<byte[]> vectorCode;
  private final CudaScopes scopes = new CudaScopes(this::synchronize);
  private @Nullable CudaModule vectorModule;
  private @Nullable CudaVectorKernels vectorKernels;

  private @Nullable Context context;
  private boolean backwards;

  private record Context(CudaStream stream, CudaMemory memory) {}

  /** Starts to load the driver, which takes long enough to be worth doing beside other set-up. */
  public static void loadInBackground() {
    Driver.loading();
  }

  /** How many GPUs this process sees; refuses if there are none. */
  public static int visibleCount() {
    return Driver.calls().deviceCount();
  }

  /** The team makes the kernels' tables. */
  public CudaDevice(int number, Team team, KernelDump dump, Notices notices) {
    this.team = team;
    this.number = number;

    this.notices = notices;
    driverVersion = calls.version();
    capability = Driver.capability(number);
    if (capability < 60) {
      throw new BadInputException(
          "GPU "
              + number
              + " is too old: atomic sums of doubles need compute capability 6.0. Choose another with -dev, or use -d cpu.");
    }
    multiprocessors = calls.attribute(number, CudaCalls.MULTIPROCESSOR_COUNT);
    builder = new KernelBuilder(capability, driverVersion, dump, notices);
    starting = new Background<>("cuda context", () -> calls.context(number));
    vectorCode = build(KernelSource::vectors);
  }

  /**
   * The driver takes over 0.1 s to make a context, so only the first use of the GPU waits for it.
   */
  private Context context() {
    if (context == null) {
      makeCurrent();
      CudaStream stream = calls.stream(-1);
      context = new Context(stream, scopes.lasting(() -> new CudaMemory(stream, scopes)));
    }
    return context;
  }

  /** The driver's calls, with the context current. */
  private CudaCalls started() {
    var _ = context();
    return calls;
  }

  @Override
  public Optional<Accelerator> accelerator() {
    return Optional.of(this);
  }

  @Override
  public int number() {
    return number;
  }

  @Override
  public String uuid() {
    return Driver.uuid(number);
  }

  @Override
  public String describe() {
    return Text.format(
        "cuda, %s, %s, sm_%d, driver for CUDA %d.%d, through %s",
        Driver.name(number),
        Text.bytes((double) totalBytes()),
        capability,
        driverVersion / 1000,
        driverVersion % 1000 / 10,
        calls.access());
  }

  /** Lets the calling thread use the GPU, while the thread that made this device waits. */
  public void makeCurrent() {
    starting.get().run();
  }

  @Override
  public Runnable copier(DoubleArray from, DoubleArray to) {
    return () -> memory().copy((CudaArray) from, (CudaArray) to);
  }

  @Override
  public long totalBytes() {
    return calls.totalBytes(number);
  }

  @Override
  public long freeBytes() {
    return started().freeMemory().bytes();
  }

  /** As Laghos counts: all that is taken on the card, the driver's share included. */
  @Override
  public long usedBytes() {
    CudaCalls.FreeMemory free = started().freeMemory();
    return free.total() - free.bytes();
  }

  /** Compiles a source, or finds it in the cache, in the background. */
  public Background<byte[]> build(Supplier<KernelSource> printer) {
    return new Background<>("nvrtc", () -> builder.build(printer.get()));
  }

  public CudaModule load(byte[] code) {
    CudaModule module = started().load(code);
    scopes.onClose(module::unload);
    return module;
  }

  public Kernel vectorKernel(String name) {
    if (vectorModule == null) {
      vectorModule = scopes.lasting(() -> load(vectorCode.get()));
    }
    return new Kernel(vectorModule, name, stream(), VECTOR_THREADS, 0);
  }

  /** The blocks for a vector kernel: no more than run at once, each striding over the rest. */
  public int vectorBlocks(long items) {
    return Math.clamp(Math.ceilDiv(items, VECTOR_THREADS), 1, 4 * multiprocessors);
  }

  /** The shared memory that a block may ask for, in bytes. */
  public int sharedLimit() {
    return calls.attribute(number, CudaCalls.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
        - STATIC_SHARED_BYTES;
  }

  public Team team() {
    return team;
  }

  public int multiprocessors() {
    return multiprocessors;
  }

  /** Kernels sweep to and fro in turn, so that each starts on what the last left in L2. */
  public boolean turnAround() {
    backwards = !backwards;
    return backwards;
  }

  public CudaStream stream() {
    return context().stream;
  }

  /** A new stream, whose blocks start only when the {@link #stream} has none that wait. */
  public CudaStream yieldingStream() {
    CudaStream other = started().stream(0);
    scopes.onClose(other::destroy);
    return other;
  }

  public CudaMemory memory() {
    return context().memory;
  }

  public CudaEvent event() {
    CudaEvent event = started().event(false);
    scopes.onClose(event::destroy);
    return event;
  }

  @Override
  public DoubleArray doubles(long length) {
    return memory().doubles(length);
  }

  @Override
  public MemoryScope scope() {
    return scopes.open();
  }

  @Override
  public VectorKernels vectorKernels() {
    if (vectorKernels == null) {
      vectorKernels = scopes.lasting(() -> new CudaVectorKernels(this));
    }
    return vectorKernels;
  }

  @Override
  public CgKernels cgKernels(CgWorkspace workspace) {
    return new CudaCgKernels(this, workspace);
  }

  @Override
  public LineSolves lineSolves(LinePlan plan) {
    return new CudaLineSolves(this, plan);
  }

  /** A lattice takes whole blocks of threads, which about a thousand rows keep busy. */
  @Override
  public int leastLatticeZones(int rowsPerZone) {
    return Math.max(10, 1000 / rowsPerZone);
  }

  /** Long lines make a large 2D mesh, on which the Jacobi solver also needs few iterations. */
  @Override
  public double iterationCost(LinePlan plan) {
    return CudaLineSolves.hasLongLines(plan) ? 8 : 3.3;
  }

  @Override
  public HaloKernels haloKernels(HaloPlan plan) {
    return new CudaHaloKernels(this, plan);
  }

  @Override
  public WallKernels wallKernels(Projectors projectors) {
    return new CudaWallKernels(this, projectors);
  }

  @Override
  public SurfaceKernel surfaceKernel(SurfaceKernel.Table table) {
    return new CudaSurfaceKernel(this, table);
  }

  @Override
  public ProbeKernels probeKernels(Restriction restriction, int nodes) {
    return new CudaProbeKernels(this, restriction, nodes);
  }

  @Override
  public Batching passBatching() {
    return new Batching(32, 1);
  }

  @Override
  public PassKernels passKernels(Batching batching, int zones) {
    return new CudaPassKernels(this, batching, zones);
  }

  @Override
  public SparseKernels sparseKernels() {
    return new CudaSparseKernels(this);
  }

  @Override
  public BatchKernels batchKernels() {
    return new CudaBatchKernels(this);
  }

  @Override
  public DslashKernels dslashKernels(LatticeShape shape, int[] border) {
    return new CudaDslashKernels(this, shape, border);
  }

  @Override
  public Mailbox mailbox(int length, boolean inDeviceMemory) {
    return new CudaMailbox(
        inDeviceMemory ? memory().doubles(length) : memory().pinnedDoubles(length),
        stream(),
        event());
  }

  @Override
  public ZoneCompiler compile(FieldProgram program, long zones) {
    return new CudaZoneCompiler(this, program, zones, sharedLimit());
  }

  @Override
  public Supplier<AssemblyKernels> compile(PointProgram program, long points) {
    Background<byte[]> code = build(() -> CudaAssemblyKernels.source(program));
    return () -> new CudaAssemblyKernels(this, load(code.get()), program);
  }

  @Override
  public Runnable record(Runnable work) {
    CudaGraph graph = stream().capture(work);
    scopes.onClose(graph::destroy);
    return graph::launch;
  }

  @Override
  public boolean isAsynchronous() {
    return true;
  }

  @Override
  public Stopwatch stopwatch(int accounts) {
    return new CudaStopwatch(stream(), scopes, accounts);
  }

  @Override
  public void synchronize() {
    stream().synchronize();
  }

  @Override
  public void close() {
    scopes.closeAll();
    stream().destroy();
  }

  public Notices notices() {
    return notices;
  }
}
