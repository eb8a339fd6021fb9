package rankine.io.mesh;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.io.format.MfemNodeOrder;
import rankine.support.BadInputException;

/** Reads MFEM's conforming meshes, versions 1.0 to 1.3, with vertices or with curved nodes. */
final class MfemMeshReader {
  private static final Pattern H1 = Pattern.compile("H1(@[GU])?_[123]D_P([1-9]\\d?)");
  private static final List<String> EVEN_COLLECTIONS = List.of("Linear", "Quadratic", "Cubic");
  private static final Pattern L2 = Pattern.compile("L2(_T[014])?_[123]D_P([1-9]\\d?)");
  private static final int PYRAMID = 7;

  private final Tokens tokens;
  private final ParsedMesh mesh;
  private final int dimension;

  /** The zones in the order of the file, which is that of their nodes. */
  private final List<CellShape> shapes = new ArrayList<>();

  private final IntArrayList zoneVertices = new IntArrayList();

  private MfemMeshReader(Tokens tokens, String version) {
    this.tokens = tokens;
    mesh = new ParsedMesh(tokens.file, "MFEM " + version, tokens::place);
    tokens.expect("dimension");
    dimension = tokens.nextInt("a dimension", 1, 3);
  }

  /** Reads what follows the word MFEM. */
  static ParsedMesh read(Tokens tokens) {
    if (tokens.accept("NURBS")) {
      throw tokens.error(
          "NURBS meshes are not supported. Give it polynomial nodes with MFEM's SetCurvature, and save that.");
    }
    if (tokens.accept("NC")) {
      throw hangingNodes(tokens);
    }
    tokens.expect("mesh");
    String version = tokens.next("a version");
    if (!version.matches("v1\\.[0-3]")) {
      throw tokens.error(
          "MFEM format '%s' is not supported. Save the mesh as v1.0 or v1.2.",
          Tokens.shown(version));
    }
    return new MfemMeshReader(tokens, version).read();
  }

  private static BadInputException hangingNodes(Tokens tokens) {
    return tokens.error(
        "meshes with hanging nodes (non-conforming) are not supported. Use a conforming mesh.");
  }

  private ParsedMesh read() {
    cells("elements", dimension);
    names("attribute_sets", dimension);
    cells("boundary", dimension - 1);
    names("bdr_attribute_sets", dimension - 1);
    if (tokens.accept("vertex_parents")) {
      throw hangingNodes(tokens);
    }
    tokens.expect("vertices");
    int count = tokens.nextCount("vertices", 1, 1);
    mesh.checkNumbers(count, 0);
    if (tokens.accept("nodes")) {
      nodes(count);
    } else {
      points(count, components(), false);
    }
    if (tokens.accept("mfem_serial_mesh_end")) {
      skipParallelPart();
    } else {
      tokens.accept("mfem_mesh_end");
    }
    tokens.expectEnd();
    return mesh;
  }

  /** A rank that shares nothing has only its own group, and then its piece is the whole mesh. */
  private void skipParallelPart() {
    tokens.expect("communication_groups");
    tokens.expect("number_of_groups");
    if (tokens.nextCount("groups", 1, 2) > 1) {
      throw tokens.error(
          "one rank's piece of a parallel mesh is not supported. Save the whole mesh in one file (PrintAsSerial).");
    }
    tokens.skipPast("mfem_mesh_end");
  }

  private void cells(String section, int cellDimension) {
    tokens.expect(section);
    boolean zones = cellDimension == dimension;
    int count = tokens.nextCount(zones ? "elements" : "boundary elements", zones ? 1 : 0, 3);

    int[] vertices = new int[1 << cellDimension];
    for (int cell = 0; cell < count; cell++) {
      int attribute = tokens.nextInt("an attribute", 0, Integer.MAX_VALUE);
      int place = tokens.offset();
      CellShape shape = shape(cellDimension);
      for (int vertex = 0; vertex < shape.vertexCount(); vertex++) {
        vertices[vertex] = tokens.nextInt("a vertex number", 0, Integer.MAX_VALUE);
      }
      mesh.cells(shape, 1).addStraight(attribute, place, vertices);
      if (zones) {
        shapes.add(shape);
        zoneVertices.add(vertices, 0, shape.vertexCount());
      }
    }
  }

  private CellShape shape(int cellDimension) {
    int geometry = tokens.nextInt("a geometry", 0, PYRAMID);
    if (geometry == PYRAMID) {
      throw tokens.error(CellShape.unsupported("pyramids"));
    }
    CellShape shape = CellShape.ofMfemGeometry(geometry);
    if (shape.dimension() != cellDimension) {
      throw tokens.error(
          "geometry %d (%s) is not of dimension %d, as these elements must be. Correct it, or the mesh's dimension.",
          geometry, shape.plural(), cellDimension);
    }
    return shape;
  }

  /** A set selects all its members, and is the name of its only one. */
  private void names(String section, int cellDimension) {
    for (int sets = tokens.accept(section) ? tokens.nextCount("attribute sets", 0, 2) : 0;
        sets > 0;
        sets--) {
      String name = tokens.nextQuoted("a set's name");
      int size = tokens.nextCount("attributes", 0, 1);
      for (int k = 0; k < size; k++) {
        int attribute = tokens.nextInt("an attribute", 0, Integer.MAX_VALUE);
        if (size == 1) {
          mesh.groups(cellDimension).name(attribute, name);
        } else {
          mesh.groups(cellDimension).alias(name, attribute);
        }
      }
    }
  }

  private void nodes(int vertexCount) {
    tokens.expect("FiniteElementSpace");
    tokens.expect("FiniteElementCollection:");
    String collection = tokens.next("a finite element collection");
    int order = order(collection);
    tokens.expect("VDim:");
    int components = components();
    tokens.expect("Ordering:");
    boolean byComponent = tokens.nextInt("an ordering", 0, 1) == 0;
    if (collection.startsWith("L2")) {
      int count = tokens.fitting("nodes", sum(shape -> shape.nodeCount(order)), 2 * components);
      points(count, components, byComponent);
      int[] numbers =
          new ZonalNodes(mesh, collection, order).join(shapes, zoneVertices.toArray(), vertexCount);
      raise(order, numbers);
    } else if (order == 1) {
      points(vertexCount, components, byComponent);
    } else {
      tokens.fitting(
          "nodes inside zones",
          sum(shape -> shape.nodesInside(order, dimension, shape.allVertices()).length),
          2 * components);
      MfemNodeOrder numbering =
          MfemNodeOrder.of(shapes, order, vertexCount, zoneVertices.toArray());
      points(numbering.count(), components, byComponent);
      raise(order, numbering.numbers());
    }
    if (collection.equals("Cubic") && dimension == 3) {
      straightenInteriors(mesh.cells(CellShape.HEXAHEDRON, order));
    }
  }

  /** Adds up a count that depends on a zone's shape. */
  private long sum(ToIntFunction<CellShape> each) {
    return mesh.zones().stream()
        .mapToLong(zones -> (long) zones.count() * each.applyAsInt(zones.shape))
        .sum();
  }

  /** Gives the zones, so far known by their vertices, these nodes. */
  private void raise(int order, int[] nodes) {
    for (Cells straight : mesh.remove(dimension)) {
      Cells curved = mesh.cells(straight.shape, order);

      int first = 0;
      for (CellShape shape : shapes) {
        if (shape == straight.shape) {
          int zone = curved.count();
          curved.add(
              straight.attribute(zone),
              straight.place(zone),
              Arrays.copyOfRange(nodes, first, first + curved.nodesEach));
        }
        first += shape.nodeCount(order);
      }
    }
  }

  /** In the Cubic collection a hexahedron's eight inner nodes go round, as its vertices do. */
  private static void straightenInteriors(Cells zones) {
    int[] inner = zones.shape.nodesInside(3, 3, zones.shape.allVertices());
    int[] from = IntStream.range(0, zones.nodesEach).toArray();
    for (int k = 0; k < inner.length; k++) {
      from[inner[k]] = inner[zones.shape.corner(k)];
    }
    for (int zone = 0; zone < zones.count(); zone++) {
      zones.permute(zone, from);
    }
  }

  private int order(String collection) {
    Matcher l2 = L2.matcher(collection);
    if (l2.matches() && Integer.parseInt(l2.group(2)) <= CellKind.MAX_ORDER) {
      return Integer.parseInt(l2.group(2));
    }
    // The Cubic collection spaces a prism's nodes unevenly, and all others evenly.
    if (EVEN_COLLECTIONS.contains(collection)
        && !(collection.equals("Cubic") && shapes.contains(CellShape.PRISM))) {
      return EVEN_COLLECTIONS.indexOf(collection) + 1;
    }
    Matcher h1 = H1.matcher(collection);
    if (h1.matches() && Integer.parseInt(h1.group(2)) <= CellKind.MAX_ORDER) {
      if (!"@U".equals(h1.group(1))) {
        mesh.lobatto = true;
      }
      return Integer.parseInt(h1.group(2));
    }
    String kind = collection.startsWith("NURBS") ? "NURBS meshes" : "these curved zones";
    throw tokens.error(
        "%s (%s nodes) are not supported. Give vertices, or H1 or L2_T1 nodes of order 1 to %d.",
        kind, Tokens.shown(collection), CellKind.MAX_ORDER);
  }

  private int components() {
    return tokens.nextInt("a number of coordinates", dimension, 3);
  }

  private void points(int count, int components, boolean byComponent) {
    double[] points = new double[tokens.fitting("points", count, 2 * components) * components];
    for (int i = 0; i < points.length; i++) {
      points[byComponent ? i % count * components + i / count : i] =
          tokens.nextDouble("a coordinate");
    }
    mesh.setPoints(points, components);
  }
}
