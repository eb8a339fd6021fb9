package rankine.device.cuda;

import java.util.Arrays;
import java.util.Optional;
import rankine.device.ResidentSolver;
import rankine.device.ZoneShape;
import rankine.support.Ints;

/**
 * How a block works on a patch of zones, in patches.cuh.
 *
 * @param zones in a patch, a power of two
 * @param threads for each zone
 * @param blocks on a multiprocessor, which caps the registers
 * @param axes how many are contracted in a thread's registers
 */
record PatchShape(
    ZoneShape zone,
    int zones,
    int threads,
    int blocks,
    int axes,
    int batch,
    int together,
    int prefetch,
    int stream) {
  /** What the kernel declares itself, for its scalars and sums. */
  private static final int STATIC_BYTES = 2048;

  static Optional<PatchShape> of(
      ZoneShape zone, long zoneCount, int multiprocessors, int sharedLimit) {
    String o =
        System.getProperty(
            "rankine.cuda.patch", "8x4x2x" + Math.min(2, zone.dimension()) + "x2x0x1x1");
    if (o.equals("off")) return Optional.empty();
    int[] g = Arrays.stream(o.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    return Optional.of(
            new PatchShape(
                zone, g[0], g[1], g[2], Math.min(g[3], zone.dimension()), g[4], g[5], g[6], g[7]))
        .filter(shape -> shape.sharedBytes() + STATIC_BYTES <= sharedLimit);
  }

  private int side() {
    return zone.values().columns();
  }

  private int pitch() {
    return Ints.power(side(), axes) | (zones < 16 ? 1 : 0);
  }

  /** Where a zone's node lies in its work space, whose outer axes have room for the points. */
  int item(int node) {
    int outer = node / Ints.power(side(), axes);
    return node % Ints.power(side(), axes)
        + pitch() * (outer % side() + outer / side() * zone.weights().length);
  }

  /** Doubles of work space for each zone. */
  int scratch() {
    return zone.dimension() * pitch() * Ints.power(zone.weights().length, zone.dimension() - axes);
  }

  /** The slots that hold nodes, rounded up to whole pairs. */
  int links() {
    return Ints.roundUp((item(zone.nodes() - 1) + 1) * zones, 2);
  }

  int sharedBytes() {
    return Double.BYTES * scratch() * zones + Character.BYTES * links();
  }

  int blockThreads() {
    return Ints.roundUp(zones * threads, 32);
  }

  LaunchShape launch() {
    return new LaunchShape(zones, threads, scratch(), blocks, false);
  }

  KernelSource source(Definitions definitions) {
    PatchPlan.define(definitions)
        .integer("AXES", axes)
        .integer("BATCH", batch)
        .integer("TOGETHER", together)
        .integer("PREFETCH", prefetch)
        .integer("STREAM", stream)
        .integer("LINK_PAIRS", links() / 2)
        .integer("CONTROL_DOUBLES", CudaPatchSolver.controlDoubles(zone.dimension()))
        .real("ROUND_OFF", ResidentSolver.ROUND_OFF);
    return KernelSource.of("solve", definitions, "zones.cuh", "patches.cuh", "solve.cu");
  }
}
