package rankine.linalg;

import java.util.ArrayList;
import java.util.List;
import rankine.comm.Communicator;
import rankine.device.Device;
import rankine.device.cuda.CudaDevice;
import rankine.device.cuda.Nccl;
import rankine.support.BadInputException;
import rankine.support.Notices;

/** Finds a transport that works here, before any is used. */
public final class Transports {
  private Transports() {}

  /**
   * Collective.
   *
   * @param name auto, host, gpu-aware or nccl; auto takes the first that works from the last of
   *     these
   * @param sharedGpus whether any two ranks have the same GPU
   */
  public static Transport choose(
      String name, Communicator comm, Device device, boolean sharedGpus, Notices notices) {
    boolean automatic = name.equals("auto");
    if (name.equals("host")
        || (automatic && (comm.size() == 1 || !(device instanceof CudaDevice)))) {
      return new MpiTransport(comm, device, false);
    }
    if (!(device instanceof CudaDevice gpu)) {
      throw new BadInputException(
          "the "
              + name
              + " transport moves data between GPUs. Add -d cuda, or drop -gam and --transport.");
    }
    List<String> reasons = new ArrayList<>();
    for (String candidate : automatic ? List.of("nccl", "gpu-aware") : List.of(name)) {
      boolean nccl = candidate.equals("nccl");
      String own =
          nccl
              ? ncclObstacle(sharedGpus)
              : comm.size() == 1 || comm.acceptsDeviceMemory()
                  ? ""
                  : "this MPI was built without CUDA support";
      String obstacle =
          comm.allGather(own).stream().filter(text -> !text.isEmpty()).findFirst().orElse("");
      if (obstacle.isEmpty()) {
        try {
          return announce(
              nccl ? new NcclTransport(comm, gpu) : new MpiTransport(comm, device, true),
              reasons,
              notices);
        } catch (NcclTransport.UnusableException e) {
          obstacle = String.valueOf(e.getMessage());
        }
      }
      if (!automatic) {
        throw new BadInputException(
            "the "
                + name
                + " transport cannot work here: "
                + obstacle
                + ". Use --transport auto or host, without -gam.");
      }
      reasons.add("not " + candidate + ", as " + obstacle);
    }
    return announce(new MpiTransport(comm, device, false), reasons, notices);
  }

  private static String ncclObstacle(boolean sharedGpus) {
    return sharedGpus
        ? "NCCL needs one rank per GPU"
        : Nccl.isInstalled() ? "" : "libnccl.so.2 is not on the library path";
  }

  private static Transport announce(Transport transport, List<String> reasons, Notices notices) {
    notices.say(
        "Transport: "
            + transport.name()
            + (reasons.isEmpty() ? "" : " (" + String.join("; ", reasons) + ")"));
    return transport;
  }
}
