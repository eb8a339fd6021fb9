package rankine.cli.machine;

import java.util.List;
import java.util.Optional;
import rankine.cli.flags.Flags;
import rankine.cli.flags.TypedPath;
import rankine.comm.CommunicationClock;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.comm.TimedCommunicator;
import rankine.comm.shared.NodeCommunicator;
import rankine.device.Device;
import rankine.device.KernelDump;
import rankine.device.cpu.CpuDevice;
import rankine.device.cpu.Simd;
import rankine.device.gpu.CudaDevice;
import rankine.hydro.OverRanks;
import rankine.hydro.settings.Options;
import rankine.io.format.JsonRecord;
import rankine.linalg.Machine;
import rankine.linalg.exchange.Transports;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;
import rankine.support.host.Host;
import rankine.support.threads.Team;

/** Chooses this rank's threads, device and transport, and says what was chosen. */
public final class Hardware implements AutoCloseable {

  private final Machine machine;
  private final Communicator near;

  /** Empty but on rank 0. */
  private final List<RankMap.Entry> map;

  private final int hosts;

  private final CommunicationClock clock = new CommunicationClock(System::nanoTime);

  private JsonRecord communication = new JsonRecord();

  /** Collective. */
  public Hardware(Options options, Communicator comm, Notices notices) {
    Placement placement = comm.placement();
    int asked = options.get(Flags.THREADS);
    // A container's quota can be below the affinity mask, and the JVM knows it.
    int share =
        Math.min(placement.defaultThreads(comm.rank()), Runtime.getRuntime().availableProcessors());
    KernelDump dump =
        TypedPath.of(options, Flags.DUMP)
            .filter(_ -> comm.rank() == 0)
            .map(KernelDump::into)
            .orElse(KernelDump.NOWHERE);
    Team team = new Team(asked > 0 ? asked : share);
    CudaDevice gpu =
        Flags.usesGpu(options)
            ? new CudaDevice(
                gpuNumber(options, placement.localRank(comm.rank())), team, dump, notices)
            : null;

    int lanes = options.get(Flags.LANES);
    Device device =
        gpu != null
            ? gpu
            : new CpuDevice(team, lanes > 0 ? Simd.ofLanes(lanes) : Simd.widest(), dump, notices);
    map =
        RankMap.gather(
            comm,
            placement,
            team.size(),
            gpu == null ? -1 : gpu.number(),
            gpu == null ? "" : gpu.uuid());
    hosts = placement.hostCount();
    notices.say("Device configuration: " + device.describe());
    comm.library().ifPresent(mpi -> notices.say("MPI library: " + mpi.describe()));
    RankMap.describe(map).forEach(notices::say);
    Optional<String> sharing = comm.firstMessage(RankMap.sharing(map).orElse(""));
    sharing.ifPresent(notices::warn);
    RankMap.crowding(comm, placement, team.size()).ifPresent(notices::warn);
    RankVariables.mismatch(comm, System.getenv()).ifPresent(notices::warn);
    String transport = transportName(options, notices);
    near =
        gpu == null && transport.equals("auto")
            ? NodeCommunicator.over(comm, placement, notices)
            : comm;
    if (near instanceof NodeCommunicator) {
      notices.say("Ranks on one host exchange through shared memory.");
    }
    machine =
        new Machine(
            new TimedCommunicator(near, clock, false),
            device,
            Transports.choose(
                transport,
                new TimedCommunicator(near, clock, true),
                device,
                sharing.isPresent(),
                notices),
            team);
    // The transport's trial is no part of the run.
    clock.clear();
  }

  /** Right both where a scheduler shows each rank one GPU and where it shows all. */
  private static int gpuNumber(Options options, int localRank) {
    int visible = CudaDevice.visibleCount();
    int asked = options.get(Flags.GPU);
    if (asked >= visible) {
      throw new BadInputException(
          "-dev %d does not exist: this rank sees %s, numbered from 0. Drop -dev to choose by local rank.",
          asked, Text.count(visible, "GPU"));
    }
    return asked >= 0 ? asked : localRank % visible;
  }

  private static String transportName(Options options, Notices notices) {
    String name = options.get(Flags.TRANSPORT);
    if (options.get(Flags.GPU_AWARE) && !name.matches("auto|gpu-aware")) {
      throw new BadInputException(
          "-gam means --transport gpu-aware, so it cannot go with --transport %s. Drop one of the two.",
          name);
    }
    if (!options.get(Flags.GPU_AWARE)) {
      return name;
    }
    if (Flags.usesGpu(options)) {
      return "gpu-aware";
    }
    notices.note("-gam has no effect on the CPU, whose messages are in the host's memory.");
    return "auto";
  }

  public Machine machine() {
    return machine;
  }

  public CommunicationClock clock() {
    return clock;
  }

  /** Takes the times of communication for the record, once the timed work is done. Collective. */
  public void endTiming(Notices notices) {
    boolean alone = !near.sendsMessages();
    communication =
        new JsonRecord()
            .with("rank", near.rank())
            .with("share", alone ? 0 : clock.share())
            .with("halo_seconds", OverRanks.of(near, alone ? 0 : clock.messageSeconds()))
            .with("sum_seconds", OverRanks.of(near, alone ? 0 : clock.sumSeconds()));
    if (near instanceof NodeCommunicator node) {
      String note =
          "some messages went through MPI, as their ranks could not share more memory (%s).";
      node.obstacle().ifPresent(reason -> notices.note(note, reason));
    }
  }

  /** The hardware and the times of communication, for the JSON record. */
  public Object facts() {
    return new JsonRecord()
        .with("device", machine.device().describe())
        .with("processor", Host.processorModel())
        .with("java", System.getProperty("java.vm.name") + " " + Runtime.version())
        .with("os", System.getProperty("os.name") + " " + System.getProperty("os.version"))
        .with("nodes", hosts)
        .with("ranks", near.size())
        .with("mpi", machine.comm().library().map(Hardware::facts).orElseGet(JsonRecord::new))
        .with("transport", machine.transport().name())
        .with("communication", communication)
        .with("map", map);
  }

  private static JsonRecord facts(Communicator.Library mpi) {
    return new JsonRecord()
        .with("name", mpi.name())
        .with("version", mpi.version())
        .with("path", mpi.path().toString())
        .with("access", mpi.access());
  }

  @Override
  public void close() {
    machine.close();
  }
}
