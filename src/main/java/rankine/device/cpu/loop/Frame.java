package rankine.device.cpu.loop;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import rankine.device.DoubleArray;

/** What one thread's loops work on: arrays by slot, each with the place where it starts. */
public final class Frame {
  /** The slot of the thread's own work space. */
  public static final int SCRATCH = 0;

  public static final int SLOTS = 24;

  /** After the {@link #origins}: the range of a loop that takes its own from the frame. */
  public static final int FROM = SLOTS;

  public static final int TO = FROM + 1;

  /** After the range: the place from which {@link Script#LISTED} counts. */
  public static final int CURSOR = TO + 1;

  /** Then what {@link Script#AWAIT} leaves: if it gave up, the byte at which the script goes on. */
  public static final int RESUME = CURSOR + 1;

  /** The ticks of the processor's clock in the last wait, and in the one before. */
  public static final int WAITED = RESUME + 1;

  /** That clock at the end of the last wait: its low half, and its high half. */
  public static final int TICKS = WAITED + 2;

  /** After that: the number of each slot's array among the {@link #segments}. */
  public static final int ARGUMENTS = TICKS + 2;

  public final double[] scratch;
  public final double[][] arrays = new double[SLOTS][];

  /** For machine code: the scratch array, and one for each slot that has had another. */
  public final MemorySegment[] segments = new MemorySegment[SLOTS];

  /** The spare cache lines, here and in the scratch array, keep other threads' data away. */
  public final int[] origins = new int[ARGUMENTS + SLOTS + 32];

  public final MemorySegment originsSegment = MemorySegment.ofArray(origins);

  /** The pairs by which bytecode loops jump. */
  public int[] table = {};

  private final CpuArray own;
  private int segmentCount = 1;

  public Frame(long scratchDoubles) {
    own = new CpuArray(scratchDoubles + 16);
    scratch = CpuArray.of(own);
    Arrays.fill(arrays, scratch);
    Arrays.fill(segments, own.segment);
    origins[SCRATCH] = CpuArray.ORIGIN;
  }

  /** Lets a slot stand for the scratch array from that index on. */
  public void bindScratch(int slot, int index) {
    bind(slot, own, index - CpuArray.ORIGIN);
  }

  public void bind(int slot, DoubleArray array, int at) {
    // Storing an unchanged reference would still write to the collector's shared card table.
    if (arrays[slot] != CpuArray.of(array)) {
      arrays[slot] = CpuArray.of(array);
      if (origins[ARGUMENTS + slot] == 0) {
        origins[ARGUMENTS + slot] = segmentCount++;
      }
      segments[origins[ARGUMENTS + slot]] = ((CpuArray) array).segment;
    }
    origins[slot] = CpuArray.ORIGIN + at;
  }

  /** Native memory, which only machine code can work on. */
  public void bind(int slot, MemorySegment memory) {
    origins[ARGUMENTS + slot] = segmentCount;
    segments[segmentCount++] = memory;
    origins[slot] = 0;
  }

  /** How many of the {@link #segments} are in use. */
  public int segmentCount() {
    return segmentCount;
  }

  public void range(int from, int to) {
    origins[FROM] = from;
    origins[TO] = to;
  }
}
