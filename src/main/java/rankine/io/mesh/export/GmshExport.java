package rankine.io.mesh.export;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import rankine.io.format.CellShape;
import rankine.io.format.GmshTypes;
import rankine.io.mesh.MeshFile;
import rankine.support.Text;

/**
 * Writes a mesh in Gmsh's format 2.2, with attributes and tags as physical groups. An element is
 * listed once for each of its groups.
 */
final class GmshExport {
  private GmshExport() {}

  static void write(MeshExport mesh, Writer out) throws IOException {
    CellShape shape = mesh.shape();
    int zoneType = GmshTypes.type(shape, mesh.order());
    int faceType = GmshTypes.type(shape.face(), mesh.order());
    out.write("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n");
    names(mesh.source(), out);
    int[] numbers = mesh.nodeNumbers(mesh.order());
    double[] positions = mesh.positions(numbers, false);
    out.write("$Nodes\n" + positions.length / 3 + "\n");
    for (int point = 0; point < positions.length / 3; point++) {
      out.write((point + 1) + " ");
      MeshExport.writePoint(out, positions, point, 3);
    }
    List<MeshExport.Face> faces = mesh.taggedFaces();
    int[][] sides = mesh.faceLayouts(GmshTypes.kind(shape.face(), mesh.order()));
    int[] layout = GmshTypes.kind(shape, mesh.order()).layout();
    long count =
        faces.stream().mapToLong(face -> face.groups().size()).sum()
            + IntStream.range(0, mesh.zoneCount())
                .mapToLong(zone -> mesh.groups(zone).size())
                .sum();
    out.write("$EndNodes\n$Elements\n" + count + "\n");
    long element = 0;
    for (MeshExport.Face face : faces) {
      for (int group : face.groups()) {
        out.write(++element + " " + faceType + tags(mesh, face.zone(), group));
        MeshExport.writeNodes(out, numbers, face.zone() * layout.length, sides[face.side()], 1);
      }
    }
    for (int zone = 0; zone < mesh.zoneCount(); zone++) {
      for (int group : mesh.groups(zone)) {
        out.write(++element + " " + zoneType + tags(mesh, zone, group));
        MeshExport.writeNodes(out, numbers, zone * layout.length, layout, 1);
      }
    }
    out.write("$EndElements\n");
  }

  /** Their number; the physical group; the entity; and a list of one partition, counted from 1. */
  private static String tags(MeshExport mesh, int zone, int group) {
    String groups = group + " " + group;
    return mesh.partition()
        .map(split -> " 4 " + groups + " 1 " + (split.parts()[zone] + 1))
        .orElse(" 2 " + groups);
  }

  private static void names(MeshFile source, Writer out) throws IOException {
    int dimension = source.shape().dimension();
    List<String> lines = new ArrayList<>();
    source.boundaryTags().forEach(tag -> name(lines, dimension - 1, tag.tag(), tag.name()));
    source.zoneNames().forEach((attribute, name) -> name(lines, dimension, attribute, name));
    if (!lines.isEmpty()) {
      out.write(
          "$PhysicalNames\n"
              + lines.size()
              + "\n"
              + String.join("", lines)
              + "$EndPhysicalNames\n");
    }
  }

  /** The format has no way to quote a quote or a line's end. */
  private static void name(List<String> lines, int dimension, int group, String name) {
    if (!name.isEmpty()) {
      lines.add(
          Text.format("%d %d \"%s\"%n", dimension, group, name.replaceAll("[\"\\p{Cc}]", "_")));
    }
  }
}
