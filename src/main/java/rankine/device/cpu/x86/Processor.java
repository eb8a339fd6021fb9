package rankine.device.cpu.x86;

import java.util.OptionalInt;
import rankine.support.host.Host;

/** Whether loops run as machine code here, or else as bytecode on the Vector API. */
public final class Processor {
  private static final String VARIABLE = "RANKINE_VECTOR_API";

  private static final OptionalInt OFFERED =
      System.getProperty("os.arch").equals("amd64") && System.getProperty("os.name").equals("Linux")
          ? Cpuid.lanes()
          : OptionalInt.of(0);
  private static final String OBSTACLE = findObstacle();
  private static final int LANES = OBSTACLE.isEmpty() ? OFFERED.orElse(0) : 0;

  private Processor() {}

  private static String findObstacle() {
    if (Host.variable(VARIABLE).isPresent()) {
      return VARIABLE + " is set";
    } else if (OFFERED.equals(OptionalInt.of(0))) {
      return "this is no x86-64 processor with AVX2 under Linux";
    }
    return OFFERED.isPresent() && MachineCode.isAllowed()
        ? ""
        : "this system forbids generated machine code";
  }

  /** Why there is no machine code, or nothing. */
  public static String obstacle() {
    return OBSTACLE;
  }

  /** Whether loops of that many lanes run as AVX-512, with its 32 registers and its shuffles. */
  public static boolean runsAvx512(int lanes) {
    return lanes == 8 && LANES == 8;
  }

  /** The most doubles in a vector of machine code; 0 if there is an obstacle. */
  public static int lanes() {
    return LANES;
  }
}
