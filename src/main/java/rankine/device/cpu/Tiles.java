package rankine.device.cpu;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import rankine.device.Precision;
import rankine.support.RunFailedException;

/** The process's tile kernels, each printed once and, as in {@link Warmup}, compiled before use. */
final class Tiles {
  private static final Map<Tile.Shape, Tile.Code> READY = new ConcurrentHashMap<>();
  private static final int DEPTH = 6;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Tiles() {}

  static Tile.Code of(Tile.Shape shape) {
    return READY.computeIfAbsent(shape, Tiles::compile);
  }

  private static Tile.Code compile(Tile.Shape shape) {
    Tile.Code code = TilePrinter.load(shape);
    int length = shape.rows() + shape.columns();
    Object zeros = shape.precision() == Precision.DOUBLE ? new double[length] : new float[length];
    com.sun.management.ThreadMXBean meter =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Tile tile = new Tile();
    long start = System.nanoTime();
    for (int call = 0; System.nanoTime() - start < PATIENCE.toNanos(); call++) {
      // Every branch must be seen, or its first use would discard the compiled code.
      tile.depth = call % 3 == 0 ? call % 4 : DEPTH;
      tile.beta = call % 2;
      long before = meter.getCurrentThreadAllocatedBytes();
      code.run(tile, zeros, zeros, zeros);
      if (meter.getCurrentThreadAllocatedBytes() == before) {
        return code;
      }
    }
    throw new RunFailedException(
        "this JVM did not compile the SIMD code of a matrix product. Use HotSpot with its C2 compiler enabled, or --simd-lanes 1.");
  }
}
