package rankine.cli.machine;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import rankine.cli.flags.Installation;
import rankine.cli.flags.Parser;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.comm.mpi.MpiProbe;
import rankine.device.cpu.OpenBlas;
import rankine.device.cpu.Simd;
import rankine.device.gpu.cuda.CudaProbe;
import rankine.linalg.hypre.HypreLibrary;
import rankine.mesh.partition.Metis;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.host.Host;
import rankine.support.host.Subprocess;

/** {@code rankine doctor}: looks for each dependency in the way that a run does. */
public record DoctorCommand(Communicator comm, Console console) {
  private static final String DRIVER =
      "Run on a GPU node, or install NVIDIA's driver for CUDA 12 or 13: apt-get install nvidia-driver";

  public static void run(List<String> arguments, Communicator comm, Console console) {
    new Parser(
            "rankine doctor",
            "Shows what this machine has, and how to get what it lacks. Under mpirun it also compares the hosts.%n",
            List.of())
        .run(arguments, console, (_, _) -> new DoctorCommand(comm, console).examine());
  }

  private void examine() {
    if (comm.rank() == 0) {
      machine();
      libraries();
      gpus();
      console.say("One rank on the CPU needs none of MPI, METIS, HYPRE, BLAS and CUDA.");
    }
    if (comm.size() > 1) {
      new HostSurvey(comm, comm.placement(), console).run();
    }
  }

  private void machine() {
    found("Rankine", Installation.version() + " in " + Installation.home().toAbsolutePath());
    found("Host", Host.name());
    found("JDK", Runtime.version() + " in " + System.getProperty("java.home"));
    check(
        "Vectors",
        "SIMD kernels",
        "Start Rankine by its launcher, on a processor with SIMD",
        () -> {
          Simd simd = Simd.widest();
          return Optional.of(Double.SIZE * simd.lanes() + " bits, " + simd.lanes() + " doubles")
              .filter(_ -> simd.lanes() > 1);
        });
    found(
        "Cores", Runtime.getRuntime().availableProcessors() + " usable, " + Host.processorModel());
    found(
        "Memory",
        Text.bytes((double) Host.availableBytes())
            + " free on the host; the Java heap may take "
            + Text.bytes((double) Runtime.getRuntime().maxMemory()));
  }

  private void libraries() {
    check(
        "MPI",
        "several ranks",
        "apt-get install openmpi-bin, or module load an MPI; srun and flux run need no mpirun",
        DoctorCommand::mpirunVersion);
    check(
        "MPI library",
        "several ranks",
        "module load the launcher's MPI, or export RANKINE_MPI=FILE",
        () -> Optional.of(MpiProbe.library()));
    bindings();
    check(
        "METIS",
        "graph partitioning",
        "apt-get install libmetis5, or export RANKINE_METIS=FILE",
        () -> Metis.find().map(_ -> "version 5"));
    check(
        "HYPRE",
        "--solver hypre and --backend hypre",
        "apt-get install libhypre-dev, or export RANKINE_HYPRE=FILE",
        () -> Optional.of(HypreLibrary.get().describe()));
    check(
        "BLAS",
        "gemm's --kernel blas",
        "apt-get install libopenblas0-pthread, or export RANKINE_BLAS=FILE",
        () -> OpenBlas.find().map(OpenBlas::describe));
  }

  /** A run does without them, so their lack is no gap. */
  private void bindings() {
    if (comm.library().isPresent()) {
      found("MPI calls", "through " + comm.library().get().access());
      return;
    }
    try {
      found("MPI bindings", MpiProbe.bindings());
    } catch (BadInputException | RunFailedException | LinkageError e) {
      console.say(Text.format("%-13s unused   %s", "MPI bindings", cause(e)));
    }
  }

  /** A message's first sentence is its cause. */
  private static String cause(Throwable failure) {
    return String.valueOf(failure.getMessage()).split("\\. ", -1)[0];
  }

  private void gpus() {
    check("CUDA driver", "-d cuda", DRIVER, CudaProbe::driver);
    check(
        "GPUs",
        "-d cuda",
        "Check nvidia-smi and CUDA_VISIBLE_DEVICES",
        () -> Optional.of(CudaProbe.gpus()));
    check(
        "NVRTC",
        "-d cuda",
        "conda install -c conda-forge cuda-nvrtc, or export CUDA_HOME=FOLDER",
        CudaProbe::compiler);
    check(
        "CUDA kernel",
        "-d cuda",
        "Mend the three lines above; a P100 or V100 needs the NVRTC of CUDA 12",
        () -> Optional.of(CudaProbe.kernel()));
    check(
        "NCCL",
        "--transport nccl",
        "conda install -c conda-forge nccl, or add its folder to LD_LIBRARY_PATH",
        CudaProbe::nccl);
  }

  private static Optional<String> mpirunVersion() {
    List<String> lines = Subprocess.output(List.of("mpirun", "--version"), Duration.ofSeconds(20));
    // MPICH's gives its version on the second line.
    return lines.stream()
        .findFirst()
        .map(first -> first.endsWith(":") && lines.size() > 1 ? first + " " + lines.get(1) : first)
        .map(version -> String.join(" ", Text.words(version)));
  }

  private void found(String name, String facts) {
    console.say(Text.format("%-13s found    %s", name, facts));
  }

  private void check(String name, String use, String fix, Supplier<Optional<String>> probe) {
    String cause = "";
    try {
      Optional<String> facts = probe.get();
      if (facts.isPresent()) {
        found(name, facts.get());
        return;
      }
    } catch (BadInputException | RunFailedException | LinkageError e) {
      cause = " (" + cause(e) + ")";
    }
    console.say(Text.format("%-13s MISSING  for %s%s%n%22s %s", name, use, cause, "fix:", fix));
  }
}
