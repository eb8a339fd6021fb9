package rankine.device.cpu.kernels.dense;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import rankine.device.Precision;
import rankine.device.cpu.bytecode.GeneratedKernel;

/** The process's tile kernels, each printed once and compiled before use. */
final class Tiles {
  private static final Map<Tile.Shape, Tile.Code> READY = new ConcurrentHashMap<>();
  private static final int DEPTH = 6;

  private Tiles() {}

  static Tile.Code of(Tile.Shape shape) {
    return READY.computeIfAbsent(shape, Tiles::compile);
  }

  private static Tile.Code compile(Tile.Shape shape) {
    Tile.Code code = TilePrinter.load(shape);
    int length = shape.rows() + shape.columns();
    Object zeros = shape.precision() == Precision.DOUBLE ? new double[length] : new float[length];
    Tile tile = new Tile();
    GeneratedKernel.warmUp(
        call -> {
          tile.depth = call % 3 == 0 ? call % 4 : DEPTH;
          tile.beta = call % 2;
          code.run(tile, zeros, zeros, zeros);
        });
    return code;
  }
}
