package rankine.linalg.exchange;

import java.util.ArrayList;
import java.util.List;
import rankine.comm.Communicator;
import rankine.device.Device;
import rankine.device.Transport;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.Nccl;
import rankine.linalg.exchange.NcclTransport.UnusableException;
import rankine.support.BadInputException;
import rankine.support.Notices;

/** Finds a transport that works here, and proves it by a small exchange before any is used. */
public final class Transports {
  private Transports() {}

  /** Opens the transport of a name, on all ranks or on none. */
  @FunctionalInterface
  interface Opener {
    Transport open(String name) throws UnusableException;
  }

  /**
   * Collective.
   *
   * @param name auto, host, gpu-aware or nccl; auto takes nccl if it works, and else host. It never
   *     takes gpu-aware, as an MPI may claim a support for CUDA that is off, and then crashes
   * @param sharedGpus whether any two ranks have the same GPU
   */
  public static Transport choose(
      String name, Communicator comm, Device device, boolean sharedGpus, Notices notices) {
    boolean automatic = name.equals("auto");
    if (name.equals("host")
        || (automatic && !(comm.sendsMessages() && device instanceof CudaDevice))) {
      return new MpiTransport(comm, device, false);
    }
    if (!(device instanceof CudaDevice gpu)) {

      throw new BadInputException(
          "the " + name + " transport moves data between GPUs. Add -d cuda, or drop --transport.");
    }
    return firstThatWorks(
        automatic ? List.of("nccl", "host") : List.of(name),
        candidate ->
            switch (candidate) {
              case "nccl" -> nccl(comm, gpu, sharedGpus);
              case "host" -> new MpiTransport(comm, device, false);
              default -> gpuAware(comm, device, new TransportTrial(comm));
            },
        notices);
  }

  /** Says which it takes and why it passed over others, or refuses if the last fails too. */
  static Transport firstThatWorks(List<String> names, Opener opener, Notices notices) {
    List<String> reasons = new ArrayList<>();
    String obstacle = "";
    for (String name : names) {
      try {
        Transport transport = opener.open(name);
        notices.say(
            "Transport: "
                + transport.name()
                + (reasons.isEmpty() ? "" : " (" + String.join("; ", reasons) + ")"));
        return transport;
      } catch (UnusableException e) {
        obstacle = String.valueOf(e.getMessage());
        reasons.add("not " + name + ", as " + obstacle);
      }
    }
    throw new BadInputException(
        "the %s transport cannot work here: %s. Use --transport auto or host, without -gam.",
        names.getLast(), obstacle);
  }

  private static Transport nccl(Communicator comm, CudaDevice gpu, boolean sharedGpus)
      throws UnusableException {
    TransportTrial.refuse(comm, sharedGpus ? "NCCL needs one rank per GPU" : "");
    TransportTrial.refuse(
        comm, Nccl.isInstalled() ? "" : "libnccl.so.2 is not on the library path");
    return new NcclTransport(comm, gpu);
  }

  static Transport gpuAware(Communicator comm, Device device, TransportTrial trial)
      throws UnusableException {
    if (comm.size() > 1 || comm.library().isPresent()) {
      TransportTrial.refuse(
          comm, comm.acceptsDeviceMemory() ? "" : "this MPI was built without CUDA support");
      trial.together(() -> trial.exchangeThroughMpi(device));
    }
    return new MpiTransport(comm, device, true);
  }
}
