package rankine.cli;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import rankine.cli.flags.Installation;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.comm.SingleProcess;
import rankine.comm.shared.NodeCommunicator;
import rankine.comm.shared.ThreadWorld;
import rankine.device.cpu.x86.Processor;
import rankine.device.gpu.cuda.Driver;
import rankine.physics.Problems;
import rankine.support.Text;

/**
 * The runs from which the launcher makes the JVM's start-up archive. Later runs load these classes
 * ready-made, and give these methods to the quick compiler alone.
 */
final class Rehearsal {
  /** The system property with which the launcher asks for the rehearsal. */
  static final String PROPERTY = "rankine.rehearsal";

  /** Gas that streams past gauges, in an implosion. */
  private static final String CASE =
      """
      version = 2
      mesh = { box = { low = [0, 0], high = [1, 1], zones = [8, 8] } }
      run = { final_time = 0.2 }
      material.gas = { eos = "ideal_gas", gamma = 1.4 }
      region = [{ material = "gas", density = 1, pressure = 0.1, velocity = ["-x", "-y"] }]
      boundary = [{ type = "free" }]
      """;

  /** A pulse and a jump behind a curved wall, for the set-up of users' cases. */
  private static final String CURVED =
      """
      version = 2
      mesh.file = "../../meshes/cylinder.msh"
      run.final_time = 1
      material.gas = { eos = "ideal_gas", gamma = 1.4 }
      region = [{ material = "gas", density = "1 + x * y + (z > 0.9)", pressure = "1 + 4 * exp(-30 * (x^2 + y^2 + z^2))" }]
      boundary = [{ type = "slip" }]
      """;

  private static final int GAUGES = 50;

  /** The worst of the runs so far. */
  private final AtomicInteger status = new AtomicInteger();

  private Rehearsal() {}

  /** Makes the runs, and returns the exit status. */
  static int run() {
    Rehearsal rehearsal = new Rehearsal();
    rehearsal.solveCases();
    rehearsal.solveBuiltIn();
    rehearsal.solveOnIdleGpu();
    load(Rehearsal.class.getName(), "rankine/(comm|device/gpu)/.*");
    load("jcuda.Pointer", "jcuda/(driver/)?");
    return Math.max(rehearsal.status.get(), Main.run(List.of("--version")));
  }

  private void solveBuiltIn() {
    // Enough steps for what runs once in a step, and enough zones for two threads on each rank.
    solve("-rs 1 -ms 300 -cfl 0.05 --threads 1");
    solve("-rs 2 -ms 1 --solver fast --threads 1");
    for (int problem = 0; problem < Problems.COUNT; problem++) {
      solve("-dim 2 -rs 3 -ms 0 --threads 1 -p " + problem);
    }
    List<String> files =
        List.of(
            "-m",
            Installation.home().resolve("data/cube01_hex.mesh").toString(),
            "--json",
            Installation.home().resolve("target/rehearsal/run.json").toString());
    Placement apart =
        new Placement(
            List.of("", ""),
            List.of(BitSet.valueOf(new long[] {1}), BitSet.valueOf(new long[] {2})));
    String flags = "-rs 2 -ms 60 -cgm 2 --threads 2 --overwrite --transport ";
    ThreadWorld.run(
        2,
        comm ->
            solve(NodeCommunicator.over(comm, apart, System.out::println), files, flags + "auto"));
    ThreadWorld.run(2, comm -> solve(comm, files, flags + "host"));
  }

  /**
   * Loads the classes of some folders in that class's jar, which cannot all run without MPI or a
   * GPU.
   */
  private static void load(String member, String folders) {
    ClassLoader loader = Rehearsal.class.getClassLoader();
    try (ZipFile jar =
        new ZipFile(
            new File(
                Class.forName(member, false, loader)
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()))) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("(" + folders + ")[^/]*\\.class")) {
          var _ =
              Class.forName(entry.getName().replace(".class", "").replace('/', '.'), false, loader);
        }
      }
    } catch (IOException | URISyntaxException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  /** What these runs print means nothing. */
  private void solveOnIdleGpu() {
    Driver.idle();
    solveCase(CURVED, "-rs 2 -d cuda");
    for (String flags : List.of("-rs 3", "-rs 2 --solver fast", "-dim 2 -rs 4")) {
      solve(flags + " -d cuda --warmup 20");
    }
  }

  private void solveCases() {
    StringBuilder text = new StringBuilder(CASE);
    for (int k = 1; k <= GAUGES; k++) {
      text.append(
          Text.format("[[gauge]]\nname = 'g%d'\nposition = [%de-2, %de-2]\n", k, k, 7 * k % 50));
    }
    solveCase(text.toString(), "-cfl 0.02");
    solveCase(CURVED, "-rs 2 -ms 0");
    solveCase(CURVED.replace("cylinder", "obstacles").replace("z", "x"), "-rs 1 -ms 40");
    String box = "mesh.box = { low = [0, 0, 0], high = [1, 1, 1], zones = [8, 8, 8] }";
    solveCase(CURVED.replaceFirst("mesh.file.*", box), "-ms 0");
  }

  /** Its files stay in the build's folder. */
  private void solveCase(String text, String flags) {
    Path file = Installation.home().resolve("target/rehearsal/case.toml");
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    solve(
        new SingleProcess(),
        List.of("--case", file.toString(), "-k", file.resolveSibling("run").toString()),
        flags + " --threads 1 --overwrite");
  }

  private void solve(String flags) {
    solve(new SingleProcess(), List.of(), flags);
  }

  private int solve(Communicator comm, List<String> files, String flags) {
    // The Vector API would wait a minute in each run for the optimising compiler, which is off
    // here.
    String common = Processor.lanes() > 0 ? "-f -mb " : "-f -mb --simd-lanes 1 ";
    List<String> line = Stream.concat(files.stream(), Text.words(common + flags).stream()).toList();
    Console console = new Console(System.out, System.err, comm.rank() == 0, false);
    return status.accumulateAndGet(
        Main.run(line, comm, console, System.nanoTime(), (_, report) -> report.run()), Math::max);
  }
}
