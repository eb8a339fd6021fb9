package rankine.device.cpu.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rankine.support.host.Host;

class CpuidTest {
  /** The JVM asks the processor for itself. */
  @Test
  void theWidthIsThatWhichTheJvmFinds() {
    assumeTrue(Processor.obstacle().isEmpty(), Processor.obstacle());
    String avx =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .getVMOption("UseAVX")
            .getValue();
    // The JVM leaves AVX-512 off on early Skylake processors.
    boolean skylake = Host.lines(Path.of("/proc/cpuinfo")).contains("model\t\t: 85");
    assertEquals(avx.equals("3") || skylake ? 8 : 4, Processor.lanes());
  }
}
