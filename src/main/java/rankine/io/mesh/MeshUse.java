package rankine.io.mesh;

import java.util.Set;

/**
 * What a mesh file is read for, where that changes the mesh.
 *
 * @param splits whether triangles and tetrahedra are split even if all zones have that shape
 * @param named the names and numbers to which a case gives a boundary condition
 * @param periodic bit a is set if the sides across axis a are to be joined, beside those that the
 *     file joins
 */
public record MeshUse(Boundaries boundaries, boolean splits, Set<String> named, int periodic) {

  /** That of a built-in problem. */
  public static MeshUse walls(boolean splits, int periodic) {
    return new MeshUse(Boundaries.WALLS, splits, Set.of(), periodic);
  }

  /** Where the boundary conditions come from. */
  public enum Boundaries {
    /** Tags 1 to 3 are walls, and doubts about them are told. */
    WALLS,
    /** A case names them. Faces that coincide are merged, unless it names one of them. */
    CASE,
    /** A case whose run began under release 0.1.0, where seams stay and a cell has one group. */
    STORED_CASE
  }
}
