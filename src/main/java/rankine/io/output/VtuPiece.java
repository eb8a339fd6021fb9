package rankine.io.output;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import rankine.fem.space.Spaces;
import rankine.io.format.CellShape;
import rankine.io.format.VtkTypes;
import rankine.support.Text;

/** One rank's zones as a .vtu file. Each zone has its own points, so jumps between zones show. */
final class VtuPiece {
  private static final String XML = "<?xml version=\"1.0\"?>\n";

  private final Snapshot snapshot;

  private final Sampler sampler;
  private final List<Column> columns;

  /** An array of the file; {@code group} is the element that holds it. */
  private record Column(String group, String name, String type, int components, ZoneWriter writer) {
    String attributes() {
      return Text.format(
          "type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\"", type, name, components);
    }
  }

  private interface ZoneWriter {
    void put(int zone, VtkArray array);
  }

  VtuPiece(Snapshot snapshot) {
    this.snapshot = snapshot;
    Spaces spaces = snapshot.spaces();
    CellShape shape = CellShape.of(spaces.dimension(), spaces.isSimplicial());
    int order = spaces.orders().kinematic();
    byte type = (byte) VtkTypes.type(shape, order);
    sampler = new Sampler(spaces, cellPoints(shape, order));
    long points = sampler.points();
    columns =
        new ArrayList<>(
            List.of(
                field("PointData", "density", 1, zone -> sampler.values(snapshot.density(), zone)),
                field(
                    "PointData", "velocity", 3, zone -> sampler.values(snapshot.velocity(), zone)),
                field("PointData", "energy", 1, zone -> sampler.values(snapshot.energy(), zone)),
                field(
                    "PointData",
                    "pressure",
                    1,
                    zone -> new double[][] {snapshot.pressure(sampler, zone)}),
                new Column(
                    "CellData",
                    "rank",
                    "Int32",
                    1,
                    (_, array) -> array.next().putInt(snapshot.comm().rank())),
                new Column(
                    "CellData",
                    "zone",
                    "Int64",
                    1,
                    (zone, array) -> array.next().putLong(spaces.globalZone(zone))),
                new Column(
                    "CellData",
                    "material",
                    "Int32",
                    1,
                    (zone, array) -> array.next().putInt(snapshot.materials().number(zone))),
                field("Points", "position", 3, zone -> sampler.values(snapshot.position(), zone)),
                new Column(
                    "Cells",
                    "connectivity",
                    "Int64",
                    1,
                    (zone, array) ->
                        LongStream.range(zone * points, (zone + 1) * points)
                            .forEach(point -> array.next().putLong(point))),
                new Column(
                    "Cells",
                    "offsets",
                    "Int64",
                    1,
                    (zone, array) -> array.next().putLong((zone + 1) * points)),
                new Column("Cells", "types", "UInt8", 1, (_, array) -> array.next().put(type))));
    for (Snapshot.Extra extra : snapshot.extras()) {
      columns.add(
          field("PointData", extra.name(), 1, zone -> sampler.values(extra.values(), zone)));
    }
  }

  /** Equally spaced, in VTK's order. */
  private static double[][] cellPoints(CellShape shape, int order) {
    int[][] lattice = shape.lattice(order);
    return Arrays.stream(VtkTypes.kind(shape, order).layout())
        .mapToObj(
            node ->
                Arrays.stream(lattice[node], 0, shape.dimension())
                    .mapToDouble(i -> (double) i / order)
                    .toArray())
        .toArray(double[][]::new);
  }

  private static Column field(
      String group, String name, int components, IntFunction<double[][]> sample) {
    return new Column(
        group,
        name,
        "Float64",
        components,
        (zone, array) -> {
          double[][] values = sample.apply(zone);
          for (int point = 0; point < values[0].length; point++) {
            for (int c = 0; c < components; c++) {
              array.next().putDouble(c < values.length ? values[c][point] : 0);
            }
          }
        });
  }

  private List<Column> in(String group) {
    return columns.stream().filter(column -> column.group().equals(group)).toList();
  }

  private static String opening(String type) {
    return XML
        + "<VTKFile type=\""
        + type
        + "\" version=\"2.2\" byte_order=\"LittleEndian\" header_type=\"UInt64\" compressor=\"vtkZLibDataCompressor\">\n<"
        + type
        + ">\n";
  }

  private static String opening(String prefix, String group) {
    return "<"
        + prefix
        + group
        + (group.equals("PointData") ? " Scalars=\"density\" Vectors=\"velocity\">\n" : ">\n");
  }

  void write(Path file) throws IOException {
    int zones = snapshot.spaces().zoneCount();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      put(out, opening("UnstructuredGrid"));
      put(
          out,
          Text.format(
              "<Piece NumberOfPoints=\"%d\" NumberOfCells=\"%d\">\n",
              (long) zones * sampler.points(), zones));
      for (String group : List.of("PointData", "CellData", "Points", "Cells")) {
        put(out, opening("", group));
        for (Column column : in(group)) {
          VtkArray array = new VtkArray();
          IntStream.range(0, zones).forEach(zone -> column.writer().put(zone, array));
          put(out, "<DataArray " + column.attributes() + " format=\"binary\">");
          array.writeTo(out);
          put(out, "</DataArray>\n");
        }
        put(out, "</" + group + ">\n");
      }
      put(out, "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n");
    }
  }

  private static void put(OutputStream out, String text) throws IOException {
    out.write(text.getBytes(StandardCharsets.UTF_8));
  }

  /** The text of the .pvtu file that joins these pieces. */
  String index(List<String> pieces) {
    StringBuilder text = new StringBuilder(opening("PUnstructuredGrid"));
    for (String group : List.of("PointData", "CellData", "Points")) {
      text.append(opening("P", group));
      in(group).forEach(column -> text.append("<PDataArray " + column.attributes() + "/>\n"));
      text.append("</P" + group + ">\n");
    }
    pieces.forEach(piece -> text.append("<Piece Source=\"" + piece + "\"/>\n"));
    return text.append("</PUnstructuredGrid>\n</VTKFile>\n").toString();
  }
}
