package rankine.io.mesh.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import rankine.io.format.CellShape;
import rankine.io.format.VtkTypes;
import rankine.io.format.Vtu;

/** Writes a mesh as a VTK unstructured grid: the zones, and then the tagged faces. */
final class VtuExport {
  private VtuExport() {}

  static void write(MeshExport mesh, OutputStream out) throws IOException {
    CellShape shape = mesh.shape();
    int[] numbers = mesh.nodeNumbers(mesh.order());
    double[] positions = mesh.positions(numbers, false);
    List<MeshExport.Face> faces = mesh.taggedFaces();
    int zones = mesh.zoneCount();
    int cells = zones + faces.size();
    int[] layout = VtkTypes.written(shape, mesh.order()).layout();
    int[][] sides = mesh.faceLayouts(VtkTypes.written(shape.face(), mesh.order()));
    IntUnaryOperator zone = cell -> cell < zones ? cell : faces.get(cell - zones).zone();
    Vtu grid =
        new Vtu(
            positions.length / 3,
            array -> Arrays.stream(positions).forEach(array),
            cells,
            array -> {
              for (int cell = 0; cell < cells; cell++) {
                for (int node : cell < zones ? layout : sides[faces.get(cell - zones).side()]) {
                  array.accept(numbers[zone.applyAsInt(cell) * layout.length + node]);
                }
              }
            },
            cell ->
                Math.min(cell + 1L, zones) * layout.length
                    + Math.max(cell + 1L - zones, 0) * sides[0].length,
            cell -> VtkTypes.type(cell < zones ? shape : shape.face(), mesh.order()));
    grid.addCellData(
        "attribute",
        Vtu.Type.Int32,
        cell -> cell < zones ? mesh.attribute(cell) : faces.get(cell - zones).tag());
    if (mesh.partition().isPresent()) {
      int[] parts = mesh.partition().get().parts();
      grid.addCellData("part", Vtu.Type.Int32, cell -> parts[zone.applyAsInt(cell)]);
    }
    grid.write(out);
  }
}
