package rankine.linalg;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.function.Function;
import rankine.comm.Communicator;
import rankine.comm.shared.ThreadWorld;
import rankine.device.Device;
import rankine.device.KernelDump;
import rankine.device.cpu.CpuDevice;
import rankine.device.cpu.Simd;
import rankine.device.gpu.CudaDevice;
import rankine.linalg.exchange.MpiTransport;
import rankine.linalg.hypre.HypreLibrary;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.threads.Team;

/** Machines for tests. */
public final class Machines {
  public static final Notices SILENT = _ -> {};

  private Machines() {}

  /** Skips the test, visibly, on a machine with no GPU. */
  public static void assumeGpu() {
    try {
      CudaDevice.visibleCount();
    } catch (BadInputException e) {
      assumeTrue(false, "no GPU: " + e.getMessage());
    }
  }

  /** Skips the test, visibly, on a machine without HYPRE. */
  public static void assumeHypre() {
    try {
      HypreLibrary.get();
    } catch (BadInputException e) {
      assumeTrue(false, e.getMessage());
    }
  }

  /**
   * Runs the body on a machine, and closes it.
   *
   * @param device "cuda"; "cpu"; or "cpu" followed by the SIMD lanes, as in "cpu2"
   */
  public static <T> T on(String device, int threads, Communicator comm, Function<Machine, T> body) {
    try (Machine machine = open(device, threads, comm)) {
      return body.apply(machine);
    }
  }

  /** Runs the body on each of several ranks, which are threads, and returns their results. */
  public static <T> List<T> onRanks(
      int ranks, String device, int threads, Function<Machine, T> body) {
    return ThreadWorld.run(ranks, comm -> on(device, threads, comm, body));
  }

  private static Machine open(String device, int threads, Communicator comm) {
    if (device.equals("cuda")) {
      assumeGpu();
      return Machine.onGpu(comm, 0, SILENT);
    }
    if (device.equals("cpu")) {
      return Machine.onCpu(comm, threads, SILENT);
    }
    // Wider batches than the processor has still run, on the scalar form of the same loops.
    Team team = new Team(threads);
    Device cpu =
        new CpuDevice(
            team, new Simd(Integer.parseInt(device.substring(3)), ""), KernelDump.NOWHERE, SILENT);
    return new Machine(comm, cpu, new MpiTransport(comm, cpu, false), team);
  }
}
