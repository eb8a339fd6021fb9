package rankine.hydro.mass;

import rankine.device.kernel.ZoneShape;

/**
 * What a GPU's solver on patches takes beyond the plain CG's vectors, in bytes.
 *
 * @param arrays on the device
 * @param setup on the host, while its tables are made
 */
public record PatchMemory(double arrays, double setup) {
  public static final PatchMemory NONE = new PatchMemory(0, 0);

  /** About so many fit into a block's shared memory, at any degree. */
  private static final double ROWS_PER_PATCH = 512;

  private static final int BYTES_PER_PATCH_NODE = Long.BYTES + Integer.BYTES;

  public static PatchMemory of(ZoneShape shape, double zones, double rows) {
    int dimension = shape.dimension();
    double edge = Math.pow(ROWS_PER_PATCH, 1.0 / dimension);
    double sharedRows = rows * (1 - Math.pow(1 - 1 / edge, dimension));
    double tables = BYTES_PER_PATCH_NODE * rows * Math.pow(1 + 1 / edge, dimension);
    // Copies of the diagonal and the weights, and three more vectors where patches meet.
    double doubles = rows + zones * shape.points() + 3 * dimension * sharedRows;
    return new PatchMemory(Double.BYTES * doubles + tables, 15 * rows + 28 * zones + tables);
  }
}
