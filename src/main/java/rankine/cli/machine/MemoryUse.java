package rankine.cli.machine;

import java.util.Arrays;
import rankine.cli.print.JsonRecord;
import rankine.linalg.Machine;
import rankine.support.Text;

/** Measured memory in bytes, as the largest rank's and as the sum over the ranks. */
public record MemoryUse(long hostMax, long hostSum, long deviceMax, long deviceSum) {
  /** Collective. */
  public static MemoryUse gather(Machine machine, long hostBytes) {
    long[] host = machine.comm().allGather(hostBytes);
    long[] device = machine.comm().allGather(machine.device().usedBytes());
    return new MemoryUse(
        Arrays.stream(host).max().orElseThrow(),
        Arrays.stream(host).sum(),
        Arrays.stream(device).max().orElseThrow(),
        Arrays.stream(device).sum());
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
