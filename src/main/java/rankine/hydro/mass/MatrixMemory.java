package rankine.hydro.mass;

import java.util.stream.DoubleStream;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneShape;
import rankine.fem.assembly.ChunkPlan;
import rankine.hydro.HydroSettings;
import rankine.mesh.topology.Simplex;
import rankine.support.Ints;

/**
 * What full assembly adds to a rank's memory, in bytes.
 *
 * @param arrays on the device
 * @param setup on the Java heap, at the peak of the assembly
 * @param library in HYPRE
 * @param longestArray in entries
 */
public record MatrixMemory(double arrays, double setup, double library, double longestArray) {
  public static final MatrixMemory NONE = new MatrixMemory(0, 0, 0, 0);

  private static final int ENTRY_BYTES = Double.BYTES + Integer.BYTES;

  /** BoomerAMG's levels and the work of building them, in sizes of the matrix. */
  private static final double MULTIGRID_FACTOR = 3;

  /** By dimension: the vertices, edges, faces and cells for each zone, deep inside a mesh. */
  private static final double[][] BOXES = {{1, 1}, {1, 2, 1}, {1, 3, 3, 1}};

  private static final double[][] SIMPLICES = {{1, 1}, {0.5, 1.5, 1}, {1.0 / 6, 7.0 / 6, 2, 1}};

  public static MatrixMemory of(
      FieldProgram program,
      HydroSettings.Solver solver,
      double zones,
      double rows,
      boolean gpu,
      boolean projectsDensity) {
    ZoneShape shape = program.shape();
    int dimension = shape.dimension();
    double nodes = shape.nodes();
    double l2Dofs = shape.l2Dofs();
    double unknowns = dimension * rows;
    double force = zones * l2Dofs * dimension * nodes;
    boolean hypre =
        solver == HydroSettings.Solver.HYPRE || solver == HydroSettings.Solver.HYPRE_AMG;
    // Our own solver has one matrix for all components.
    double mass =
        (hypre ? dimension : 1)
            * (zones * couplings(shape, 2)
                + (rows - zones * couplings(shape, 1))
                    * couplings(shape, 2)
                    / couplings(shape, 1)
                    / 2);
    double tables = shape.points() * ((2 * dimension + 3) * nodes + 7 * l2Dofs);
    ChunkPlan chunking =
        ChunkPlan.of(program, (long) zones, gpu, Runtime.getRuntime().availableProcessors());
    // The matrices; the energy's inverse blocks; the rates; the solver's vectors and maps; the work
    // space.
    double arrays =
        ENTRY_BYTES * (force + (hypre ? 0 : mass))
            + Double.BYTES
                * (zones * l2Dofs * (l2Dofs * (projectsDensity ? 2 : 1) + 3)
                    + zones * shape.points()
                    + (hypre ? 2 : 1) * unknowns
                    + tables
                    + (double) chunking.workDoubles()
                    + chunking.zones()
                        * (nodes * nodes + shape.points() * (program.storedPerPoint() + 2)));
    // The zones' mass matrices and their sum; on a CPU the device takes the patterns over.
    double setup =
        Double.BYTES
                * (zones * nodes * nodes
                    + mass
                    + 3 * unknowns
                    + tables
                    + chunking.zones() * nodes * nodes)
            + Integer.BYTES * ((gpu || hypre ? mass : 0) + (gpu ? force : 0));
    double library =
        hypre
            ? (ENTRY_BYTES * mass + 10 * Double.BYTES * unknowns)
                * (solver == HydroSettings.Solver.HYPRE ? 1 : MULTIGRID_FACTOR)
            : 0;
    double longest =
        DoubleStream.of(
                force,
                mass,
                zones * nodes * nodes,
                zones * shape.points() * (program.storedPerPoint() + 2),
                (double) chunking.workDoubles())
            .max()
            .orElseThrow();
    return new MatrixMemory(arrays, setup, library, longest);
  }

  /**
   * For each zone of a large mesh, by inclusion and exclusion: its nodes (power 1), or the pairs of
   * nodes that share a zone (power 2).
   */
  static double couplings(ZoneShape shape, int power) {
    int degree = shape.values().columns() - 1;
    double[] entities = (shape.simplicial() ? SIMPLICES : BOXES)[shape.dimension() - 1];
    double sum = 0;
    for (int entity = 0; entity < entities.length; entity++) {
      int nodes =
          shape.simplicial() ? Simplex.size(entity, degree) : Ints.power(degree + 1, entity);
      sum = entities[entity] * Math.pow(nodes, power) - sum;
    }
    return sum;
  }
}
