package rankine.cli;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import rankine.cli.flags.Installation;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.comm.NodeCommunicator;
import rankine.comm.Placement;
import rankine.comm.SingleProcess;
import rankine.comm.internal.ThreadWorld;
import rankine.support.Text;

/**
 * The runs from which the launcher makes the JVM's start-up archive. Later runs load these classes
 * ready-made, and give these methods to the quick compiler alone.
 */
final class Rehearsal {
  /** The system property with which the launcher asks for it. */
  static final String PROPERTY = "rankine.rehearsal";

  private static final int PROBLEMS = 8;

  private Rehearsal() {}

  /** Returns the exit status. */
  static int run() {
    // Enough steps for what runs once in a step, and enough zones for two threads on each rank.
    List<String> alone =
        new ArrayList<>(List.of("-rs 1 -ms 300 -cfl 0.05", "-rs 2 -ms 1 --solver fast"));
    for (int problem = 0; problem < PROBLEMS; problem++) {
      alone.add("-dim 2 -rs 3 -ms 0 -p " + problem);
    }
    int status = 0;
    for (String flags : alone) {
      status = Math.max(status, solve(new SingleProcess(), List.of(), flags + " --threads 1"));
    }
    String mesh = Installation.home().resolve("data/cube01_hex.mesh").toString();
    Placement apart =
        new Placement(
            List.of("", ""),
            List.of(BitSet.valueOf(new long[] {1}), BitSet.valueOf(new long[] {2})));
    for (int ofRank :
        ThreadWorld.run(
            2,
            comm ->
                solve(
                    NodeCommunicator.over(comm, apart, System.out::println),
                    List.of("-m", mesh),
                    "-rs 2 -ms 60 -cgm 2 --threads 2"))) {
      status = Math.max(status, ofRank);
    }
    return status;
  }

  private static int solve(Communicator comm, List<String> mesh, String flags) {
    return Main.run(
        Stream.concat(mesh.stream(), Text.words("-f -mb " + flags).stream()).toList(),
        comm,
        new Console(System.out, System.err, comm.rank() == 0, false),
        System.nanoTime(),
        (_, report) -> report.run());
  }
}
