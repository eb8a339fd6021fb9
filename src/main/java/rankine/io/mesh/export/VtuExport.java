package rankine.io.mesh.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.IntUnaryOperator;
import rankine.io.format.CellShape;
import rankine.io.format.VtkTypes;
import rankine.support.Text;

/** Writes a mesh as a VTK unstructured grid in text: the zones, and then the tagged faces. */
final class VtuExport {
  private VtuExport() {}

  static void write(MeshExport mesh, Writer out) throws IOException {
    CellShape shape = mesh.shape();
    int[] numbers = mesh.nodeNumbers(mesh.order());
    double[] positions = mesh.positions(numbers, false);
    List<MeshExport.Face> faces = mesh.taggedFaces();
    int zones = mesh.zoneCount();
    int cells = zones + faces.size();
    out.write(
        Text.format(
            """
        <?xml version="1.0"?>
        <VTKFile type="UnstructuredGrid" version="2.2">
        <UnstructuredGrid>
        <Piece NumberOfPoints="%d" NumberOfCells="%d">
        <Points>
        <DataArray type="Float64" NumberOfComponents="3" format="ascii">
        """,
            positions.length / 3, cells));
    for (int point = 0; point < positions.length / 3; point++) {
      MeshExport.writePoint(out, positions, point, 3);
    }
    out.write("</DataArray>\n</Points>\n<Cells>\n" + opening("connectivity"));
    int[] layout = VtkTypes.kind(shape, mesh.order()).layout();
    int[][] sides = mesh.faceLayouts(VtkTypes.kind(shape.face(), mesh.order()));
    for (int zone = 0; zone < zones; zone++) {
      MeshExport.writeNodes(out, numbers, zone * layout.length, layout, 0);
    }
    for (MeshExport.Face face : faces) {
      MeshExport.writeNodes(out, numbers, face.zone() * layout.length, sides[face.side()], 0);
    }
    out.write("</DataArray>\n");
    array(
        out,
        "offsets",
        cells,
        cell ->
            Math.min(cell + 1, zones) * layout.length
                + Math.max(cell + 1 - zones, 0) * sides[0].length);
    array(
        out,
        "types",
        cells,
        cell -> VtkTypes.type(cell < zones ? shape : shape.face(), mesh.order()));
    out.write("</Cells>\n<CellData>\n");
    array(
        out,
        "attribute",
        cells,
        cell -> cell < zones ? mesh.attribute(cell) : faces.get(cell - zones).tag());
    if (mesh.partition().isPresent()) {
      int[] parts = mesh.partition().get().parts();
      array(
          out, "part", cells, cell -> parts[cell < zones ? cell : faces.get(cell - zones).zone()]);
    }
    out.write("</CellData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n");
  }

  private static String opening(String name) {
    return Text.format(
        "<DataArray type=\"%s\" Name=\"%s\" format=\"ascii\">%n",
        name.equals("types") ? "UInt8" : "Int32", name);
  }

  private static void array(Writer out, String name, int count, IntUnaryOperator value)
      throws IOException {
    out.write(opening(name));
    for (int k = 0; k < count; k++) {
      out.write(value.applyAsInt(k) + "\n");
    }
    out.write("</DataArray>\n");
  }
}
