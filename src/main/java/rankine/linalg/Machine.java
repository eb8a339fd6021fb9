package rankine.linalg;

import java.util.Set;
import rankine.comm.Communicator;
import rankine.device.Device;
import rankine.device.KernelDump;
import rankine.device.Transport;
import rankine.device.cpu.CpuDevice;
import rankine.device.cpu.Simd;
import rankine.device.gpu.CudaDevice;
import rankine.linalg.exchange.MpiTransport;
import rankine.support.Notices;
import rankine.support.threads.Team;

/**
 * What one rank computes and communicates with.
 *
 * @param team the host's threads, for set-up on any device
 */
public record Machine(Communicator comm, Device device, Transport transport, Team team)
    implements AutoCloseable {
  /** A machine of that many cores, with the widest SIMD, and MPI between the ranks. */
  public static Machine onCpu(Communicator comm, int threads, Notices notices) {
    Team team = new Team(threads);
    return onHostTransport(
        comm, new CpuDevice(team, Simd.widest(), KernelDump.NOWHERE, notices), team);
  }

  /** The GPU of that number, with messages through the host's buffers. */
  public static Machine onGpu(Communicator comm, int number, Notices notices) {
    Team team = new Team(1);
    return onHostTransport(comm, new CudaDevice(number, team, KernelDump.NOWHERE, notices), team);
  }

  private static Machine onHostTransport(Communicator comm, Device device, Team team) {
    return new Machine(comm, device, new MpiTransport(comm, device, false), team);
  }

  /** How many accelerators the ranks use, of which some may share one; 0 on CPUs. Collective. */
  public int accelerators() {
    return device.accelerator().map(own -> Set.copyOf(comm.allGather(own.uuid())).size()).orElse(0);
  }

  /** Closes all but the communicator. */
  @Override
  public void close() {
    transport.close();
    device.close();
    team.close();
  }
}
