package rankine.device.gpu.kernels;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import rankine.device.kernel.ResidentSolver;
import rankine.device.kernel.ZoneShape;
import rankine.support.Ints;

/**
 * How a block works on a patch of zones, in patches.cuh.
 *
 * @param zones in a patch, a power of two
 * @param threads for each zone
 * @param blocks on a multiprocessor, which caps the registers
 */
record PatchShape(ZoneShape zone, int zones, int threads, int blocks) {
  /**
   * The threads on a multiprocessor. More would leave each too few registers, and fewer hide less
   * latency.
   */
  private static final int RESIDENT_THREADS = 768;

  private static final int MOST_BLOCKS = 3;

  /** The shared memory that a block takes beyond its work space: sums, and the driver's share. */
  private static final int OTHER_BYTES = 3072;

  /** The most values that a thread contracts in its registers. */
  private static final int REGISTER_POINTS = 16;

  /**
   * The largest patches that leave no multiprocessor idle; empty if one zone is too large.
   *
   * @param sharedLimit the shared memory that a block may have, in bytes
   */
  static Optional<PatchShape> of(
      ZoneShape zone, long zoneCount, int multiprocessors, int sharedLimit) {
    int zones = RESIDENT_THREADS / MOST_BLOCKS;
    while (zones > 1
        && ((long) (zones / 2) * multiprocessors >= zoneCount
            || !spread(zone, zones, MOST_BLOCKS).fits(sharedLimit / MOST_BLOCKS))) {
      zones /= 2;
    }
    int size = zones;
    long patches = Math.ceilDiv(zoneCount, size);
    return LaunchShape.override("patch")
        .map(given -> new PatchShape(zone, given[0], given[1], given[2]))
        .or(
            () ->
                IntStream.of(MOST_BLOCKS, MOST_BLOCKS - 1)
                    .mapToObj(blocks -> spread(zone, size, blocks))
                    .min(Comparator.comparingLong(shape -> shape.turns(patches, multiprocessors))))
        .filter(shape -> shape.fits(sharedLimit));
  }

  /** Threads beyond the tasks still work on the rows. */
  private static PatchShape spread(ZoneShape zone, int zones, int blocks) {
    return new PatchShape(zone, zones, RESIDENT_THREADS / blocks / zones, blocks);
  }

  /** How many axes are contracted in a thread's registers. */
  private static int axes(ZoneShape zone) {
    int axes = zone.dimension();
    while (axes > 1 && Ints.power(zone.weights().length, axes) > REGISTER_POINTS) {
      axes--;
    }
    return axes;
  }

  /** A zone's tasks in that contraction: a component at one point of the other axes. */
  private static int tasks(ZoneShape zone) {
    return zone.dimension() * Ints.power(zone.weights().length, zone.dimension() - axes(zone));
  }

  /** The tasks of the busiest thread in a sweep. */
  private long turns(long patches, int multiprocessors) {
    return Math.ceilDiv(patches, multiprocessors * blocks) * Math.ceilDiv(tasks(zone), threads);
  }

  private boolean fits(int bytes) {
    return (long) Double.BYTES * scratch() * zones < bytes && sharedBytes() + OTHER_BYTES <= bytes;
  }

  private int inner() {
    return Ints.power(side(), axes(zone));
  }

  private int side() {
    return zone.values().columns();
  }

  private int pitch() {
    return inner() | (zones < 16 ? 1 : 0);
  }

  /** Where a zone's node lies in its work space, whose outer axes have room for the points. */
  int item(int node) {
    int outer = node / inner();
    return node % inner() + pitch() * (outer % side() + outer / side() * zone.weights().length);
  }

  /** Doubles of work space for each zone. */
  int scratch() {
    return pitch() * tasks(zone);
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
        .integer("AXES", axes(zone))
        .integer("LINK_PAIRS", links() / 2)
        .integer("CONTROL_DOUBLES", CudaPatchSolver.controlDoubles(zone.dimension()))
        .integer("BESIDE_THREADS", CudaPatchSolver.BESIDE_THREADS)
        .real("ROUND_OFF", ResidentSolver.ROUND_OFF);
    return KernelSource.of("solve", definitions, "zones.cuh", "patches.cuh", "solve.cu");
  }
}
