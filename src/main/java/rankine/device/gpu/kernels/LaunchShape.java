package rankine.device.gpu.kernels;

import java.util.Arrays;
import java.util.Optional;
import rankine.support.BadInputException;
import rankine.support.Ints;

/**
 * How a zone kernel is spread over a block.
 *
 * @param zones in a block, a power of two
 * @param threads for each zone
 * @param scratch doubles of work space for each zone
 * @param minBlocks that should fit on a multiprocessor, which caps the registers
 * @param globalScratch whether the work space is too large for shared memory
 */
record LaunchShape(int zones, int threads, int scratch, int minBlocks, boolean globalScratch) {
  private static final int MAX_THREADS = 512;

  /**
   * A shape for a kernel with that many parallel tasks in a zone.
   *
   * @param tasks 1 keeps the work space in registers
   * @param resident the threads wanted on a multiprocessor
   */
  static LaunchShape of(
      String name, int tasks, int scratch, int blockThreads, int resident, int sharedLimit) {
    int threads = Math.ceilDiv(tasks, Math.ceilDiv(tasks, MAX_THREADS));
    int zones = Integer.highestOneBit(Math.max(1, blockThreads / threads));
    long bytes = threads == 1 ? 0 : (long) Double.BYTES * scratch;
    while (zones > 1 && 2 * bytes * zones > sharedLimit) {
      zones /= 2;
    }
    int minBlocks =
        Math.clamp(
            Math.min(
                resident / Ints.roundUp(zones * threads, 32),
                sharedLimit / Math.max(1, zones * bytes)),
            1,
            16);
    int[] chosen = override(name).orElse(new int[] {zones, threads, minBlocks});
    boolean global = chosen[1] > 1 && (long) Double.BYTES * scratch * chosen[0] > sharedLimit;
    return new LaunchShape(chosen[0], chosen[1], scratch, chosen[2], global);
  }

  /** The system property rankine.cuda.NAME=ZONESxTHREADSxMINBLOCKS, which is for tuning. */
  static Optional<int[]> override(String name) {
    String text = System.getProperty("rankine.cuda." + name);
    if (text == null) {
      return Optional.empty();
    }
    if (!text.matches("(1|2|4|8|16|32|64|128|256)x[1-9]\\d{0,2}x[1-9]\\d?")) {
      throw new BadInputException(
          "rankine.cuda."
              + name
              + " must be ZONESxTHREADSxMINBLOCKS, such as 16x16x4, with ZONES a power of two.");
    }
    return Optional.of(Arrays.stream(text.split("x", -1)).mapToInt(Integer::parseInt).toArray());
  }

  int blockThreads() {
    return Ints.roundUp(zones * threads, 32);
  }

  int sharedBytes() {
    return threads == 1 || globalScratch ? 0 : Double.BYTES * scratch * zones;
  }
}
