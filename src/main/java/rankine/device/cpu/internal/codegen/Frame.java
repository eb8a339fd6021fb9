package rankine.device.cpu.internal.codegen;

import rankine.device.DoubleArray;

/** What one thread's loops work on: arrays by slot, each with the place where it starts. */
public final class Frame {
  /** The slot of the thread's own work space. */
  public static final int SCRATCH = 0;

  static final int SLOTS = 16;

  public final double[][] arrays = new double[SLOTS][];
  public final int[] origins = new int[SLOTS];
  public final double[] scratch;
  public int[] table = {};
  public int from;
  public int to;

  public Frame(int scratchDoubles) {
    // The spare cache lines keep other threads' data away.
    scratch = new double[CpuArray.ORIGIN + scratchDoubles + 16];
    arrays[SCRATCH] = scratch;
    origins[SCRATCH] = CpuArray.ORIGIN;
  }

  /** Lets a slot stand for the scratch array from that index on. */
  public void bindScratch(int slot, int index) {
    arrays[slot] = scratch;
    origins[slot] = index;
  }

  public void bind(int slot, DoubleArray array, int at) {
    arrays[slot] = CpuArray.of(array);
    origins[slot] = CpuArray.ORIGIN + at;
  }
}
