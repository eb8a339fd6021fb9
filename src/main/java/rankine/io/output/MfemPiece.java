package rankine.io.output;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import rankine.fem.space.Spaces;
import rankine.io.format.CellShape;
import rankine.io.format.MfemNodeOrder;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Text;

/**
 * Some zones and their fields as the text of MFEM's files. Both of the solver's spaces have the
 * nodes of MFEM's default bases, so the values are written as they are.
 */
final class MfemPiece {
  private final ZoneRecords zones;
  private final RefinedMesh mesh;
  private final CellShape shape;
  private final int[] vertices;
  private final int vertexCount;
  private final MfemNodeOrder order;

  MfemPiece(ZoneRecords zones) {
    this.zones = zones;
    Spaces spaces = zones.snapshot().spaces();
    mesh = spaces.mesh();
    shape = CellShape.of(spaces.dimension(), spaces.isSimplicial());
    long[] corners = new long[shape.vertexCount()];
    vertices = new int[zones.count() * corners.length];
    LongIntHashMap known = new LongIntHashMap();
    for (int zone = 0; zone < zones.count(); zone++) {
      mesh.nodeNumbers(zones.globalZone(zone), 1, corners);
      for (int vertex = 0; vertex < corners.length; vertex++) {
        known.putIfAbsent(corners[shape.corner(vertex)], known.size());
        vertices[zone * corners.length + vertex] = known.get(corners[shape.corner(vertex)]);
      }
    }
    vertexCount = known.size();
    order = MfemNodeOrder.of(shape, spaces.orders().kinematic(), vertexCount, vertices);
  }

  void writeMesh(Writer out) throws IOException {
    out.write(
        "MFEM mesh v1.0\n\ndimension\n"
            + shape.dimension()
            + "\n\nelements\n"
            + zones.count()
            + "\n");
    List<String> boundary = new ArrayList<>();
    int[] all = shape.allVertices();
    int[][] faces = shape.faces();
    int[] meshFaces = shape.meshFaces();
    for (int zone = 0; zone < zones.count(); zone++) {
      out.write(line(1, shape, zone, all));
      for (int side = 0; side < faces.length; side++) {
        int attribute = mesh.boundaryAttribute(zones.globalZone(zone), meshFaces[side]);
        if (attribute > 0) {
          boundary.add(line(attribute, shape.face(), zone, faces[side]));
        }
      }
    }
    out.write("\nboundary\n" + boundary.size() + "\n" + String.join("", boundary));
    out.write("\nvertices\n" + vertexCount + "\n\nnodes\n");
    writeField(out, MfemField.POSITION);
  }

  private String line(int attribute, CellShape cell, int zone, int[] local) {
    StringBuilder line =
        new StringBuilder().append(attribute).append(' ').append(cell.mfemGeometry());
    for (int vertex : local) {
      line.append(' ').append(vertices[zone * shape.vertexCount() + vertex]);
    }
    return line.append('\n').toString();
  }

  void writeField(Writer out, MfemField field) throws IOException {
    ZoneField kind = field.in(zones.snapshot());
    int components = kind.components().length;
    out.write(
        Text.format(
            "FiniteElementSpace\nFiniteElementCollection: %s\nVDim: %d\nOrdering: 0\n\n",
            field.collection(zones.snapshot()), components));
    int inZones = zones.count() * kind.perZone();
    double[] values = new double[kind.continuous() ? order.count() : inZones];
    for (int c = 0; c < components; c++) {
      IntToDoubleFunction coefficients = zones.coefficients(field, c);
      for (int k = 0; k < inZones; k++) {
        values[kind.continuous() ? order.numbers()[k] : k] = coefficients.applyAsDouble(k);
      }
      for (double value : values) {
        // The C++ streams that read these files fail on a subnormal number.
        out.append(Math.abs(value) < Double.MIN_NORMAL ? "0" : Double.toString(value)).append('\n');
      }
    }
  }

  /** Writes the mesh and each field to the file that a function names. */
  void writeFiles(Path meshFile, Function<MfemField, Path> files) throws IOException {
    try (Writer out = Files.newBufferedWriter(Ownership.unlinked(meshFile))) {
      writeMesh(out);
    }
    for (MfemField field : MfemField.shown(zones.snapshot())) {
      try (Writer out = Files.newBufferedWriter(Ownership.unlinked(files.apply(field)))) {
        writeField(out, field);
      }
    }
  }
}
