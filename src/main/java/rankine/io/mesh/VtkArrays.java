package rankine.io.mesh;

import java.util.List;
import java.util.Optional;

/**
 * The numbers of a VTK file in either format, by their place in the XML format, as in "Points/",
 * "Cells/offsets", "CellData/material" or "ImageData/Origin".
 */
@FunctionalInterface
interface VtkArrays {
  /** The block numbers that VTK gives the cells of an Exodus II file. */
  String OBJECT_ID = "CellData/ObjectId";

  /** The cell arrays that hold attributes, as MFEM, Gmsh, meshio and VTK name them. */
  List<String> ATTRIBUTES =
      List.of(
          "CellData/material",
          "CellData/attribute",
          "CellData/CellEntityIds",
          "CellData/gmsh:physical",
          OBJECT_ID);

  /** A Lagrange cell's order along each of three axes. */
  String DEGREES = "CellData/HigherOrderDegrees";

  String CELL_FLAGS = "CellData/vtkGhostType";
  String POINT_FLAGS = "PointData/vtkGhostType";

  Optional<double[]> find(String key);

  /** An array's values; none if the file lacks it. */
  default double[] orEmpty(String key) {
    return find(key).orElse(new double[0]);
  }
}
