package rankine.device.gpu.kernels;

import com.carrotsearch.hppc.IntArrayList;
import java.lang.foreign.MemorySegment;
import java.util.List;
import rankine.device.DeviceVector;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.CudaCalls.CudaModule;
import rankine.device.gpu.cuda.CudaMemory;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.LineSolves;
import rankine.device.kernel.Tally;

/**
 * Launches the kernels of lines.cu: the solves along each axis, and the sum of each row's copies.
 */
public final class CudaLineSolves implements LineSolves {
  private static final int THREADS = 256;

  /** The most lines in a tile. On an H200, tiles of 32 take up to 7% longer. */
  private static final int TILE_LINES = 64;

  /** The doubles in a block's shared memory. */
  private static final int TILE_DOUBLES = 5001;

  /** The lines in a tile where fewer would fit into that; they are then solved in pieces. */
  private static final int LONG_LINES = 16;

  private static final int SIGNIFICANT_BITS = 53;

  /** The ints that describe a tile. */
  private static final int TILE_WORDS = 7;

  private final CudaDevice device;
  private final Kernel solve;
  private final Kernel sum;
  private final int components;
  private final int rows;
  private final int copyCount;
  private final CudaArray values;
  private final CudaArray factors;
  private final CudaArray scales;
  private final CudaArray unscaled;
  private final Kernel scale;
  private final long starts;
  private final long copies;
  private final long rowOf;
  private final long fixed;

  /** For each axis, the address of its tiles' descriptions. */
  private final long[] tiles;

  private final int[] tileCounts;

  public CudaLineSolves(CudaDevice device, LinePlan plan) {
    this.device = device;
    components = plan.components();
    rows = plan.rows();
    copyCount = plan.copies().length;
    CudaModule module = device.load(device.build(() -> source(plan.degree(), components)).get());
    solve = new Kernel(module, "solveLines", device.stream(), THREADS, 0);
    sum = new Kernel(module, "sumCopies", device.stream(), THREADS, 0);
    CudaMemory memory = device.memory();
    values = memory.doubles((long) components * copyCount);
    int entries = plan.factors()[0].length;
    factors = memory.doubles((long) components * entries);
    for (int c = 0; c < components; c++) {
      factors.write((long) c * entries, plan.factors()[c], entries);
    }
    scales = memory.doubles(copyCount);
    unscaled = memory.doubles(copyCount);
    int[] rowByCopy = new int[copyCount];
    double[] scaleByCopy = new double[copyCount];
    for (int row = 0; row < rows; row++) {
      for (int k = plan.starts()[row]; k < plan.starts()[row + 1]; k++) {
        rowByCopy[plan.copies()[k]] = row;
        scaleByCopy[plan.copies()[k]] = plan.scales()[k];
      }
    }
    unscaled.write(0, scaleByCopy, copyCount);
    rowOf = memory.ints(rowByCopy);
    scale = new Kernel(module, "scaleCopies", device.stream(), THREADS, 0);
    starts = memory.ints(plan.starts());
    copies = memory.ints(plan.copies());
    fixed = memory.copyOf(MemorySegment.ofArray(plan.fixed()));
    tiles = new long[plan.lines().size()];
    tileCounts = new int[tiles.length];
    for (int axis = 0; axis < tiles.length; axis++) {
      int[] words = tiles(plan.lines().get(axis));
      tiles[axis] = memory.ints(words);
      tileCounts[axis] = words.length / TILE_WORDS;
    }
  }

  static KernelSource source(int degree, int components) {
    Definitions definitions =
        new Definitions()
            .integer("DEGREE", degree)
            .integer("COMPONENTS", components)
            .integer("THREADS", THREADS)
            .integer("TILE_DOUBLES", TILE_DOUBLES)
            .integer("LONG_LINES", LONG_LINES)
            .integer(
                "RUN_UP", (int) Math.ceil(SIGNIFICANT_BITS * Math.log(2) / Math.log1p(degree)));
    return KernelSource.of("lines", definitions, "lines.cu");
  }

  public static boolean hasLongLines(LinePlan plan) {
    return plan.lines().stream()
        .flatMap(List::stream)
        .anyMatch(lines -> linesThatFit(lines) < LONG_LINES);
  }

  private static int linesThatFit(LinePlan.Lines lines) {
    return TILE_DOUBLES / (lines.length() | 1);
  }

  private static int[] tiles(List<LinePlan.Lines> lattices) {
    IntArrayList words = new IntArrayList();
    for (LinePlan.Lines lines : lattices) {
      int most = Math.clamp(linesThatFit(lines), LONG_LINES, TILE_LINES);
      for (int first = 0; first < lines.count(); first += most) {
        words.add(lines.firstCopy(), first, Math.min(most, lines.count() - first));
        words.add(lines.stride(), lines.length(), lines.firstFactor(), lines.cyclic() ? 1 : 0);
      }
    }
    return words.toArray();
  }

  @Override
  public void apply(DeviceVector x, DeviceVector y, Tally tally) {
    long wanted = CudaArray.address(tally.scalars(), tally.wanted());
    for (int axis = 0; axis < tiles.length; axis++) {
      solve.put(values).put(factors).put(tiles[axis]);
      solve.put(copyCount).put(factors.length() / components).put(wanted);
      solve.put(x).put(scales).put(rowOf).put(x.stride());
      solve.put(axis == 0).put(axis == tiles.length - 1);
      solve.launch(components * tileCounts[axis]);
    }
    sum.put(x).put(y).put(values).put(starts).put(copies).put(fixed);
    sum.put(rows).put(x.stride()).put(copyCount).put(wanted);
    sum.put(CudaArray.address(tally.scalars(), tally.sums()));
    sum.launch(Math.min(Math.ceilDiv(rows, THREADS), 8 * device.multiprocessors()));
  }

  @Override
  public void scale(DeviceVector inverseDiagonal) {
    scale.put(inverseDiagonal).put(unscaled).put(scales).put(rowOf).put(copyCount);
    scale.launch(device.vectorBlocks(copyCount));
  }
}
