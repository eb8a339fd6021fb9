package rankine.io.field;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.io.Writer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.Spaces;
import rankine.io.cell.CellShape;
import rankine.io.cell.MfemNodeOrder;
import rankine.support.BadInputException;

/**
 * Some zones and their fields as the text of MFEM's files. Both of the solver's spaces have the
 * nodes of MFEM's default bases, so the values are written as they are.
 */
final class MfemPiece {
  /** The fields, and what each format calls them. */
  enum Field {
    POSITION("", "", Snapshot::position),
    DENSITY("Density", "rho", Snapshot::density),
    VELOCITY("Velocity", "v", Snapshot::velocity),
    ENERGY("Specific Internal Energy", "e", Snapshot::energy);

    /** All but the mesh's own. */
    static final List<Field> SHOWN = List.of(DENSITY, VELOCITY, ENERGY);

    final String title;
    final String suffix;

    @SuppressWarnings("ImmutableEnumChecker") // A method reference holds no state.
    final Function<Snapshot, ZoneField> in;

    Field(String title, String suffix, Function<Snapshot, ZoneField> in) {
      this.title = title;
      this.suffix = suffix;
      this.in = in;
    }
  }

  private final Snapshot snapshot;
  private final Spaces spaces;
  private final CellShape shape;

  /** For each zone: its global number, and then the bits of each field's coefficients. */
  private final List<long[]> zones = new ArrayList<>();

  private final int[] vertices;
  private final int vertexCount;
  private final MfemNodeOrder order;

  /** This rank's zones. */
  static MfemPiece local(Snapshot snapshot) {
    return new MfemPiece(snapshot, new long[][] {pack(snapshot)});
  }

  /** All zones on rank 0, and none elsewhere. Collective. */
  static MfemPiece whole(Snapshot snapshot, String flag) {
    if ((double) snapshot.spaces().mesh().zoneCount() * start(snapshot, null) >= 1 << 28) {
      throw new BadInputException(
          flag
              + " gathers all fields on one rank, and these exceed 2 GB. Use -visit or --paraview, which write from each rank.");
    }
    return new MfemPiece(snapshot, gather(snapshot.comm(), pack(snapshot)));
  }

  /** Every rank's values on rank 0. Only rank 0 receives, so these are plain messages. */
  private static long[][] gather(Communicator comm, long[] values) {
    long[] lengths = comm.allGather(values.length);
    boolean root = comm.rank() == 0;
    int[] peers = root ? IntStream.range(1, comm.size()).toArray() : new int[] {0};
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment[] outgoing = new MemorySegment[peers.length];
      MemorySegment[] incoming = new MemorySegment[peers.length];
      Arrays.setAll(
          outgoing, _ -> arena.allocateFrom(ValueLayout.JAVA_LONG, root ? new long[0] : values));
      Arrays.setAll(
          incoming, i -> arena.allocate(ValueLayout.JAVA_LONG, root ? lengths[peers[i]] : 0));
      try (Communicator.Messages messages = comm.messages(peers, outgoing, incoming)) {
        messages.start();
        messages.finish();
      }
      return root
          ? Stream.concat(
                  Stream.of(values),
                  Arrays.stream(incoming).map(part -> part.toArray(ValueLayout.JAVA_LONG)))
              .toArray(long[][]::new)
          : new long[0][];
    }
  }

  /** Where a field starts in a zone's record; for null, the record's length. */
  private static int start(Snapshot snapshot, @Nullable Field field) {
    return 1
        + Arrays.stream(Field.values())
            .takeWhile(earlier -> earlier != field)
            .map(earlier -> earlier.in.apply(snapshot))
            .mapToInt(values -> values.components().length * values.perZone())
            .sum();
  }

  private static long[] pack(Snapshot snapshot) {
    LongArrayList packed = new LongArrayList(snapshot.spaces().zoneCount() * start(snapshot, null));
    for (int zone = 0; zone < snapshot.spaces().zoneCount(); zone++) {
      packed.add(snapshot.spaces().globalZone(zone));
      for (Field field : Field.values()) {
        ZoneField values = field.in.apply(snapshot);
        for (int c = 0; c < values.components().length; c++) {
          for (double value : values.coefficients(zone, c)) {
            packed.add(Double.doubleToRawLongBits(value));
          }
        }
      }
    }
    return packed.toArray();
  }

  private MfemPiece(Snapshot snapshot, long[][] packs) {
    this.snapshot = snapshot;
    spaces = snapshot.spaces();
    shape = CellShape.of(spaces.dimension(), spaces.isSimplicial());
    int length = start(snapshot, null);
    for (long[] pack : packs) {
      for (int at = 0; at < pack.length; at += length) {
        zones.add(Arrays.copyOfRange(pack, at, at + length));
      }
    }
    zones.sort(Comparator.comparingLong(zone -> zone[0]));
    long[] corners = new long[shape.vertexCount()];
    vertices = new int[zones.size() * corners.length];
    LongIntHashMap known = new LongIntHashMap();
    for (int zone = 0; zone < zones.size(); zone++) {
      spaces.mesh().nodeNumbers(zones.get(zone)[0], 1, corners);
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
            + zones.size()
            + "\n");
    List<String> boundary = new ArrayList<>();
    int[][] faces = faceVertices();
    for (int zone = 0; zone < zones.size(); zone++) {
      out.write(line(1, shape, zone, shape.allVertices()));
      for (int face = 0; face < faces.length; face++) {
        int attribute = spaces.mesh().boundaryAttribute(zones.get(zone)[0], face);
        if (attribute > 0) {
          boundary.add(line(attribute, shape.face(), zone, faces[face]));
        }
      }
    }
    out.write("\nboundary\n" + boundary.size() + "\n" + String.join("", boundary));
    out.write("\nvertices\n" + vertexCount + "\n\nnodes\n");
    writeField(out, Field.POSITION);
  }

  private String line(int attribute, CellShape cell, int zone, int[] local) {
    StringBuilder line =
        new StringBuilder().append(attribute).append(' ').append(cell.mfemGeometry());
    for (int vertex : local) {
      line.append(' ').append(vertices[zone * shape.vertexCount() + vertex]);
    }
    return line.append('\n').toString();
  }

  /** The vertices of each face, with the faces in the solver's order. */
  private int[][] faceVertices() {
    int[] vertexNodes = shape.vertexNodes(spaces.orders().kinematic());
    return Arrays.stream(spaces.element().faceNodes())
        .map(
            nodes ->
                Arrays.stream(shape.faces())
                    .filter(
                        face ->
                            Arrays.stream(face)
                                .allMatch(
                                    vertex -> Arrays.binarySearch(nodes, vertexNodes[vertex]) >= 0))
                    .findFirst()
                    .orElseThrow())
        .toArray(int[][]::new);
  }

  int degree(Field field) {
    return field.in.apply(snapshot).continuous()
        ? spaces.orders().kinematic()
        : spaces.orders().thermo();
  }

  String basis(Field field) {
    return (field.in.apply(snapshot).continuous() ? "H1_" : "L2_")
        + shape.dimension()
        + "D_P"
        + degree(field);
  }

  void writeField(Writer out, Field field) throws IOException {
    ZoneField kind = field.in.apply(snapshot);
    int components = kind.components().length;
    out.write(
        "FiniteElementSpace\nFiniteElementCollection: "
            + basis(field)
            + "\nVDim: "
            + components
            + "\nOrdering: 0\n\n");
    int perZone = kind.perZone();
    long[] bits = new long[kind.continuous() ? order.count() : zones.size() * perZone];
    for (int c = 0; c < components; c++) {
      int start = start(snapshot, field) + c * perZone;
      for (int k = 0; k < zones.size() * perZone; k++) {
        bits[kind.continuous() ? order.numbers()[k] : k] =
            zones.get(k / perZone)[start + k % perZone];
      }
      for (long value : bits) {
        // The C++ streams that read these files fail on a subnormal number.
        double number = Double.longBitsToDouble(value);
        out.append(Math.abs(number) < Double.MIN_NORMAL ? "0" : Double.toString(number))
            .append('\n');
      }
    }
  }

  /** Writes the mesh and each field to the file that a function names. */
  void writeFiles(Path mesh, Function<Field, Path> files) throws IOException {
    try (Writer out = Files.newBufferedWriter(mesh)) {
      writeMesh(out);
    }
    for (Field field : Field.SHOWN) {
      try (Writer out = Files.newBufferedWriter(files.apply(field))) {
        writeField(out, field);
      }
    }
  }
}
