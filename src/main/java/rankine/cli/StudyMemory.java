package rankine.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import rankine.bench.RankNeeds;
import rankine.comm.Communicator;
import rankine.device.cpu.CpuDevice;
import rankine.device.cuda.CudaDevice;
import rankine.support.ControlGroup;
import rankine.support.Host;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** Refuses a scaling study that does not fit, before anything large is allocated. */
final class StudyMemory {
  /** What the JVM needs beside the arrays. */
  private static final double RESERVE = 64 << 20;

  private final List<String> complaints = new ArrayList<>();

  private StudyMemory() {}

  /** Collective: if any rank is short, all refuse with its figures. */
  static void refuseIfShort(Hardware hardware, RankNeeds needs, String remedy) {
    Communicator comm = hardware.machine().comm();
    List<Integer> mates = hardware.placement().hostMates(comm.rank());
    List<ControlGroup> groups = ControlGroup.ofThisProcess();
    List<String> allGroups =
        comm.allGather(
            groups.stream()
                .map(group -> group.path() + "\n")
                .collect(Collectors.joining("", "\n", "")));
    List<String> uuids = comm.allGather(hardware.gpu().map(CudaDevice::uuid).orElse(""));
    double host = needs.heap() + needs.outside() + RESERVE;

    StudyMemory check = new StudyMemory();
    hardware
        .gpu()
        .ifPresent(
            gpu ->
                check.compare(
                    "GPU " + gpu.number() + " of " + Host.name(),
                    gpu.freeBytes(),
                    Collections.frequency(uuids, gpu.uuid()),
                    needs.device()));
    check.compare("host " + Host.name(), Host.availableBytes(), mates.size(), host);
    for (ControlGroup group : groups) {
      long inside =
          mates.stream()
              .filter(mate -> allGroups.get(mate).contains("\n" + group.path() + "\n"))
              .count();
      check.compare("the cgroup limit on " + Host.name(), group.freeBytes(), inside, host);
    }
    check.compare(
        "the Java heap (raise it with RANKINE_JAVA_OPTIONS=-Xmx...)",
        Runtime.getRuntime().maxMemory(),
        1,
        needs.heap() + RESERVE);
    if (needs.longestArray() > CpuDevice.MAX_ARRAY_LENGTH) {
      check.complaints.add(
          Text.format(
              "a rank's arrays would be %.2f times too long for 32-bit indices",
              needs.longestArray() / CpuDevice.MAX_ARRAY_LENGTH));
    }
    for (String complaint : comm.allGather(check.complaints.stream().findFirst().orElse(""))) {
      if (!complaint.isEmpty()) {
        throw new RunFailedException("this run does not fit: " + complaint + ". " + remedy);
      }
    }
  }

  private void compare(String pool, long free, long ranks, double each) {
    double need = each * (double) ranks;
    if (need > (double) free) {
      complaints.add(
          Text.format(
              "it needs %s (%s x %s) of %s, which has %s; %s is missing",
              Text.bytes(need),
              Text.count(ranks, "rank"),
              Text.bytes(each),
              pool,
              Text.bytes((double) free),
              Text.bytes(need - (double) free)));
    }
  }
}
