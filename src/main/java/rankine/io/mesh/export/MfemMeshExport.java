package rankine.io.mesh.export;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import rankine.io.format.CellShape;
import rankine.io.format.MfemNodeOrder;
import rankine.mesh.partition.WholePartition;
import rankine.support.Text;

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
    out.write(
        "MFEM mesh v1.0\n\ndimension\n" + dimension + "\n\nelements\n" + mesh.zoneCount() + "\n");
    int[] all = shape.allVertices();
    for (int zone = 0; zone < mesh.zoneCount(); zone++) {
      out.write(mesh.attribute(zone) + " " + shape.mfemGeometry());
      MeshExport.writeNodes(out, vertices, zone * size, all, 0);
    }
    List<MeshExport.Face> faces = mesh.taggedFaces();
    int[][] sides = shape.faces();
    out.write("\nboundary\n" + faces.size() + "\n");
    for (MeshExport.Face face : faces) {
      out.write(face.tag() + " " + shape.face().mfemGeometry());
      MeshExport.writeNodes(out, vertices, face.zone() * size, sides[face.side()], 0);
    }
    int vertexCount = Arrays.stream(vertices).max().orElseThrow() + 1;
    out.write("\nvertices\n" + vertexCount + "\n");
    out.write(
        mesh.order() == 1
            ? dimension + "\n"
            : Text.format(
                "%nnodes%nFiniteElementSpace%nFiniteElementCollection: H1_%dD_P%d%nVDim: %d%nOrdering: 1%n%n",
                dimension, mesh.order(), dimension));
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
