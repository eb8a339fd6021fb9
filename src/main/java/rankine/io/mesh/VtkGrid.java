package rankine.io.mesh;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rankine.io.cell.CellKind;
import rankine.io.cell.VtkTypes;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * The arrays of a VTK unstructured grid, from either of VTK's formats.
 *
 * @param ends where each cell's points end in the connectivity
 * @param attributes one for each cell, or none
 * @param oldHexahedra whether Lagrange hexahedra list their last two edges the other way round, as
 *     before VTK 9
 */
record VtkGrid(
    double[] points,
    double[] connectivity,
    double[] ends,
    double[] types,
    double[] attributes,
    boolean oldHexahedra) {
  /** The cell arrays that hold attributes, as MFEM, Gmsh and meshio name them. */
  static final List<String> ATTRIBUTE_NAMES =
      List.of("material", "attribute", "CellEntityIds", "gmsh:physical");

  ParsedMesh toMesh(String file, String format) {
    ParsedMesh mesh = new ParsedMesh(file, format, cell -> "cell " + cell + " (counting from 0)");
    mesh.allowStrays();
    if (types.length != ends.length
        || (attributes.length != 0 && attributes.length != ends.length)) {
      throw mesh.error("its arrays disagree on the number of cells. Export it again.");
    }
    for (int k = 0; k < points.length; k++) {
      if (!Double.isFinite(points[k])) {
        throw mesh.error(
            "point "
                + k / 3
                + " (counting from 0) has a coordinate that is not a finite number. Correct it.");
      }
    }
    mesh.setPoints(points, 3);
    Map<Long, CellKind> kinds = new HashMap<>();
    for (int cell = 0, start = 0; cell < ends.length; start = (int) ends[cell++]) {
      int where = cell;
      Function<String, BadInputException> refusal =
          complaint ->
              new BadInputException(file + ", cell " + where + " (counting from 0): " + complaint);
      if (!(ends[cell] > start && ends[cell] <= connectivity.length)) {
        throw refusal.apply("its offset is out of range. Export the file again.");
      }
      int type = (int) types[cell];
      int[] nodes = nodes(start, (int) ends[cell], refusal);
      if (type != 2 && type != 4) { // Stray poly-vertices and poly-lines carry nothing of use.
        CellKind kind =
            kinds.computeIfAbsent(
                ((long) type << 32) | nodes.length,
                _ -> VtkTypes.kind(type, nodes.length, oldHexahedra, refusal));
        int attribute = attributes.length == 0 ? 0 : Math.max(0, (int) attributes[cell]);
        mesh.cells(kind.shape(), kind.order()).add(attribute, cell, kind.layout(), nodes);
      }
    }
    mesh.checkNumbers(points.length / 3, 0);
    return mesh;
  }

  private int[] nodes(int start, int end, Function<String, BadInputException> refusal) {
    int[] nodes = new int[end - start];
    for (int k = 0; k < nodes.length; k++) {
      nodes[k] = (int) connectivity[start + k];
      if (nodes[k] < 0 || nodes[k] != connectivity[start + k]) {
        throw refusal.apply(
            Text.format(
                "vertex %.0f is out of range. Correct the number.", connectivity[start + k]));
      }
    }
    return nodes;
  }
}
