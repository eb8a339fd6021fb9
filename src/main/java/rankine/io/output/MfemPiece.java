package rankine.io.output;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import rankine.fem.space.Spaces;
import rankine.hydro.state.ZoneField;
import rankine.io.OutputFiles;
import rankine.io.format.CellShape;
import rankine.io.format.MfemNodeOrder;
import rankine.io.format.MfemText;
import rankine.mesh.topology.RefinedMesh;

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
    Spaces spaces = zones.spaces;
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

  /** All fields but the mesh's own nodes. */
  List<MfemField> shown() {
    return zones.fields.subList(1, zones.fields.size());
  }

  void writeMesh(Writer out) throws IOException {
    List<MfemText.Cell> boundary = new ArrayList<>();
    int[] all = shape.allVertices();
    int[][] faces = shape.faces();
    int[] meshFaces = shape.meshFaces();
    for (int zone = 0; zone < zones.count(); zone++) {
      for (int side = 0; side < faces.length; side++) {
        int attribute = mesh.boundaryAttribute(zones.globalZone(zone), meshFaces[side]);
        if (attribute > 0) {
          boundary.add(MfemText.Cell.of(attribute, shape, vertices, zone, faces[side]));
        }
      }
    }
    MfemText.writeCells(
        out,
        shape.dimension(),
        zones.count(),
        zone -> MfemText.Cell.of(1, shape, vertices, zone, all),
        boundary,
        vertexCount);
    out.write("\nnodes\n");
    writeField(out, zones.fields.getFirst());
  }

  void writeField(Writer out, MfemField field) throws IOException {
    ZoneField kind = field.stored();
    int components = kind.components().length;
    out.write(MfemText.space(field.collection(), components, true));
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
    OutputFiles.create(meshFile, OutputFiles.text(this::writeMesh));
    for (MfemField field : shown()) {
      OutputFiles.create(files.apply(field), OutputFiles.text(out -> writeField(out, field)));
    }
  }
}
