package rankine.linalg;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.function.Function;
import rankine.comm.Communicator;
import rankine.device.Device;
import rankine.device.KernelDump;
import rankine.device.cpu.CpuDevice;
import rankine.device.cpu.Simd;
import rankine.device.cuda.CudaDevice;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Team;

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
    try (Team team = new Team(threads);
        Device opened = open(device, team)) {
      return body.apply(new Machine(comm, opened, new MpiTransport(comm, opened, false), team));
    }
  }

  private static Device open(String device, Team team) {
    if (device.equals("cuda")) {
      assumeGpu();
      return new CudaDevice(0, KernelDump.NOWHERE, SILENT);
    }
    Simd widest = Simd.widest();
    // Wider batches than the processor has still run, on the scalar form of the same loops.
    return new CpuDevice(
        team,
        device.equals("cpu") ? widest : new Simd(Integer.parseInt(device.substring(3)), ""),
        KernelDump.NOWHERE,
        SILENT);
  }
}
