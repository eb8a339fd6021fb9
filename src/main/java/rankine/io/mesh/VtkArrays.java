package rankine.io.mesh;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rankine.support.Text;

/**
 * The numbers of a VTK file in either format, by their place in the XML format, as in "Points/",
 * "Cells/offsets", "CellData/material" or "ImageData/Origin".
 *
 * @param mesh which the arrays are to fill
 */
record VtkArrays(ParsedMesh mesh, Function<String, Optional<double[]>> source) {
  /** The block numbers that VTK gives the cells of an Exodus II file. */
  static final String OBJECT_ID = "CellData/ObjectId";

  /** The cell arrays that hold attributes, as MFEM, Gmsh, meshio and VTK name them. */
  static final List<String> ATTRIBUTES =
      List.of(
          "CellData/material",
          "CellData/attribute",
          "CellData/CellEntityIds",
          "CellData/gmsh:physical",
          OBJECT_ID);

  /** A Lagrange cell's order along each of three axes. */
  static final String DEGREES = "CellData/HigherOrderDegrees";

  static final String CELL_FLAGS = "CellData/vtkGhostType";
  static final String POINT_FLAGS = "PointData/vtkGhostType";

  /** An array's values, or the usual ones if the file lacks it. */
  double[] get(String key, double... usual) {
    return source.apply(key).orElse(usual);
  }

  double[] needed(String key) {
    return source
        .apply(key)
        .orElseThrow(
            () ->
                mesh.error(
                    "it has no array for " + key.replaceAll("/$", "") + ". Export it again."));
  }

  /** An array of so many values, which the file may lack only if there are usual ones. */
  double[] sized(String key, double size, double... usual) {
    double[] values = usual.length > 0 ? get(key, usual) : needed(key);
    if (values.length != size) {
      throw mesh.error(
          "%s has %s, but the grid needs %.0f. It is truncated, or a count is wrong.",
          key.replaceAll("^ImageData/|/$", ""), Text.count(values.length, "number"), size);
    }
    return values;
  }
}
