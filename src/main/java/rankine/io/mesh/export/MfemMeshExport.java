package rankine.io.mesh.export;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import rankine.io.format.CellShape;
import rankine.io.format.MfemNodeOrder;
import rankine.io.format.MfemText;
import rankine.mesh.partition.WholePartition;

/** Writes a mesh in MFEM's format v1.0, with H1 nodes if it is curved. */
final class MfemMeshExport {
  private MfemMeshExport() {}

  static void write(MeshExport mesh, Writer out) throws IOException {
    CellShape shape = mesh.shape();
    int dimension = shape.dimension();
    int size = shape.vertexCount();
    int[] corners = mesh.nodeNumbers(1);
    int[] vertices = new int[corners.length];
    Arrays.setAll(vertices, k -> corners[k - k % size + shape.corner(k % size)]);
    int[] all = shape.allVertices();
    int[][] sides = shape.faces();
    int vertexCount = Arrays.stream(vertices).max().orElseThrow() + 1;
    MfemText.writeCells(
        out,
        dimension,
        mesh.zoneCount(),
        zone -> MfemText.Cell.of(mesh.attribute(zone), shape, vertices, zone, all),
        mesh.taggedFaces().stream()
            .map(
                face ->
                    MfemText.Cell.of(face.tag(), shape, vertices, face.zone(), sides[face.side()]))
            .toList(),
        vertexCount);
    out.write(
        mesh.order() == 1
            ? dimension + "\n"
            : "\nnodes\n"
                + MfemText.space("H1_" + dimension + "D_P" + mesh.order(), dimension, false));
    double[] positions =
        mesh.positions(
            MfemNodeOrder.of(shape, mesh.order(), vertexCount, vertices).numbers(), true);
    for (int point = 0; point < positions.length / 3; point++) {
      MeshExport.writePoint(out, positions, point, dimension);
    }
  }

  /** Each zone's part, as MFEM's mesh-explorer reads a partitioning. */
  static void writeParts(WholePartition partition, Writer out) throws IOException {
    out.write(
        "number_of_elements "
            + partition.parts().length
            + "\nnumber_of_processors "
            + partition.count()
            + "\n");
    for (int part : partition.parts()) {
      out.write(part + "\n");
    }
  }
}
