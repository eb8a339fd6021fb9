package rankine.device.cpu;

import rankine.device.DoubleArray;

/** What one thread's loops work on: arrays by slot, each with the place where it starts. */
final class Frame {
  /** The slot of the thread's own work space. */
  static final int SCRATCH = 0;

  static final int SLOTS = 6;

  final double[][] arrays = new double[SLOTS][];
  final int[] origins = new int[SLOTS];
  final double[] scratch;
  int[] table = {};
  int from;
  int to;

  Frame(int scratchDoubles) {
    // The spare cache lines keep other threads' data away.
    scratch = new double[CpuArray.ORIGIN + scratchDoubles + 16];
    arrays[SCRATCH] = scratch;
    origins[SCRATCH] = CpuArray.ORIGIN;
  }

  /** Lets a slot stand for the scratch array from that index on. */
  void bindScratch(int slot, int index) {
    arrays[slot] = scratch;
    origins[slot] = index;
  }

  void bind(int slot, DoubleArray array, int at) {
    arrays[slot] = CpuArray.of(array);
    origins[slot] = CpuArray.ORIGIN + at;
  }
}
