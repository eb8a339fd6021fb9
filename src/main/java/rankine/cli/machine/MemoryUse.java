package rankine.cli.machine;

import rankine.comm.Communicator;
import rankine.io.format.JsonRecord;
import rankine.linalg.Machine;
import rankine.support.Text;

/** Measured memory in bytes, as the largest rank's and as the sum over the ranks. */
public record MemoryUse(long hostMax, long hostSum, long deviceMax, long deviceSum) {
  /** Collective. */
  public static MemoryUse gather(Machine machine, long hostBytes) {
    double[] most = {(double) hostBytes, (double) machine.device().usedBytes()};
    double[] sums = most.clone();
    machine.comm().allReduce(most, most.length, Communicator.Reduction.MAX);
    machine.comm().allReduce(sums, sums.length, Communicator.Reduction.SUM);
    return new MemoryUse((long) most[0], (long) sums[0], (long) most[1], (long) sums[1]);
  }

  public JsonRecord json() {
    return new JsonRecord()
        .with("host_max", hostMax)
        .with("host_sum", hostSum)
        .with("device_max", deviceMax)
        .with("device_sum", deviceSum);
  }

  public String text() {
    return Text.format(
        "%d/%d MB, %d/%d MB", hostMax >> 20, hostSum >> 20, deviceMax >> 20, deviceSum >> 20);
  }
}
