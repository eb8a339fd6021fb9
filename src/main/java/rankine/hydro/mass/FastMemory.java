package rankine.hydro.mass;

import rankine.device.kernel.ZoneShape;
import rankine.linalg.solver.SuccessiveSolver;

/**
 * What the fast solver adds to a rank's memory, in bytes. The sizes do not tell which of its parts
 * will pay, so this counts the first guess and the larger preconditioner.
 *
 * @param arrays on the device
 * @param setup on the host, while the lattices are found and planned
 */
public record FastMemory(double arrays, double setup) {
  public static final FastMemory NONE = new FastMemory(0, 0);

  /** Lattices have their own copies of the rows between them. */
  private static final double COPIES_PER_ROW = 1.25;

  public static FastMemory of(ZoneShape shape, double zones, double rows) {
    int dimension = shape.dimension();
    double zoneScales = zones * shape.nodes();
    // A copy has its components, padded to four, a scale and two indices.
    double lines = COPIES_PER_ROW * rows * (dimension > 2 ? 6 : dimension + 2);
    double guess = rows * (SuccessiveSolver.VECTORS * dimension + 1);
    // The zones' corners, faces and places in ints, and their masses; then the plan, twice.
    double finder = zones * (6 * dimension + 2 + dimension * shape.weights().length);
    double planner = COPIES_PER_ROW * rows * 3.5;
    return new FastMemory(
        Double.BYTES * (Math.max(zoneScales, lines) + guess),
        Double.BYTES * Math.max(zoneScales, finder + planner));
  }
}
