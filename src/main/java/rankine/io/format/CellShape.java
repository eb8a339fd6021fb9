package rankine.io.format;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import rankine.mesh.topology.Simplex;
import rankine.support.Ints;
import rankine.support.Text;

/**
 * The reference cells of mesh files, in the order of MFEM's geometry numbers.
 *
 * <p>Vertices are in the order that MFEM, Gmsh and VTK share, which goes round each quadrilateral.
 * Nodes are the points of a lattice of {@code order} intervals, with the first axis running
 * fastest.
 */
public enum CellShape {
  POINT(0, 1, "points"),
  SEGMENT(1, 2, "segments"),
  TRIANGLE(2, 3, "triangles"),
  QUADRILATERAL(2, 4, "quadrilaterals"),
  TETRAHEDRON(3, 4, "tetrahedra"),
  HEXAHEDRON(3, 8, "hexahedra"),

  /** Only files have prisms; a mesh splits them into hexahedra. */
  PRISM(3, 6, "prisms");

  private final int dimension;
  private final int vertexCount;
  private final String plural;

  CellShape(int dimension, int vertexCount, String plural) {
    this.dimension = dimension;
    this.vertexCount = vertexCount;
    this.plural = plural;
  }

  public static CellShape of(int dimension, boolean simplex) {
    return switch (dimension) {
      case 0 -> POINT;
      case 1 -> SEGMENT;
      case 2 -> simplex ? TRIANGLE : QUADRILATERAL;
      default -> simplex ? TETRAHEDRON : HEXAHEDRON;
    };
  }

  /** The shape for one of MFEM's geometry numbers, from 0 to 6. */
  public static CellShape ofMfemGeometry(int geometry) {
    return geometry == 6
        ? PRISM
        : of(geometry < 2 ? geometry : geometry / 2 + 1, geometry % 2 == 0);
  }

  /** The complaint about cells of any other kind. */
  public static String unsupported(String kind) {
    return kind
        + " are not supported. Use segments, triangles, quadrilaterals, tetrahedra, prisms or hexahedra.";
  }

  public int dimension() {
    return dimension;
  }

  public int vertexCount() {
    return vertexCount;
  }

  public String plural() {
    return plural;
  }

  /** A count of these cells, such as "1 prism" or "8 hexahedra". */
  public String counted(int count) {
    return count + " " + (count == 1 ? name().toLowerCase(Locale.ROOT) : plural);
  }

  /** Whether this is a triangle or a tetrahedron. */
  public boolean isSimplex() {
    return this == TRIANGLE || this == TETRAHEDRON;
  }

  /** The number that stands for this shape in MFEM's files. */
  public int mfemGeometry() {
    return this == PRISM ? 6 : dimension < 2 ? dimension : 2 * dimension - (isSimplex() ? 2 : 1);
  }

  /** How many of the first axes span a simplex; each further one spans a segment. */
  public int simplexAxes() {
    return isSimplex() ? dimension : this == PRISM ? 2 : 0;
  }

  /** The shape of the faces, for any cell but a prism. */
  public CellShape face() {
    return of(dimension - 1, isSimplex());
  }

  /** The shape of an edge or a face with so many vertices, or of the cell itself. */
  public CellShape part(int partDimension, int vertices) {
    return partDimension == dimension ? this : of(partDimension, vertices == partDimension + 1);
  }

  /** The vertices of each part of a dimension: the edges, the faces, or the cell itself. */
  public int[][] parts(int partDimension) {
    return partDimension == dimension
        ? new int[][] {allVertices()}
        : partDimension == 1 ? edges() : faces();
  }

  /** The node of order 1 at a vertex, and the other way round. */
  public int corner(int vertex) {
    return simplexAxes() > 0 ? vertex : vertex ^ ((vertex >> 1) & 1);
  }

  /** The vertices of each edge, in MFEM's order. */
  public int[][] edges() {
    return lists(
        switch (this) {
          case POINT -> "";
          case SEGMENT -> "01";
          case TRIANGLE -> "01 12 20";
          case QUADRILATERAL -> "01 12 23 30";
          case TETRAHEDRON -> "01 02 03 12 13 23";
          case HEXAHEDRON -> "01 12 32 03 45 56 76 47 04 15 26 37";
          case PRISM -> "01 12 20 34 45 53 03 14 25";
        });
  }

  /** The vertices of each face, in MFEM's order; the normals point outwards. */
  public int[][] faces() {
    return switch (this) {
      case POINT -> lists("");
      case SEGMENT -> lists("0 1");
      case TRIANGLE, QUADRILATERAL -> edges();
      case TETRAHEDRON -> lists("123 032 013 021");
      case HEXAHEDRON -> lists("3210 0154 1265 2376 3047 4567");
      case PRISM -> lists("021 345 0143 1254 2035");
    };
  }

  /** For each of the {@link #faces}, its number in a {@link rankine.mesh.BaseMesh}. */
  public int[] meshFaces() {
    return switch (this) {
      case POINT, PRISM -> new int[0];
      case SEGMENT -> new int[] {0, 1};
      case TRIANGLE -> new int[] {2, 0, 1};
      case QUADRILATERAL -> new int[] {2, 1, 3, 0};
      case TETRAHEDRON -> new int[] {0, 1, 2, 3};
      case HEXAHEDRON -> new int[] {4, 2, 1, 3, 0, 5};
    };
  }

  /** Lists of vertices, from words with a digit for each. */
  public static int[][] lists(String words) {
    return Text.words(words).stream()
        .map(word -> word.chars().map(digit -> digit - '0').toArray())
        .toArray(int[][]::new);
  }

  public int nodeCount(int order) {
    return (simplexAxes() > 0 ? Simplex.size(simplexAxes(), order) : 1)
        * Ints.power(order + 1, dimension - simplexAxes());
  }

  /** The three lattice coordinates of each node. */
  public int[][] lattice(int order) {
    int side = order + 1;
    return IntStream.range(0, Ints.power(side, dimension))
        .mapToObj(k -> new int[] {k % side, k / side % side, k / side / side})
        .filter(point -> simplexSum(point) <= order)
        .toArray(int[][]::new);
  }

  /** The sum of a lattice point's coordinates along the {@link #simplexAxes}. */
  int simplexSum(int[] point) {
    return simplexAxes() == 0 ? 0 : point[0] + point[1] + (simplexAxes() == 3 ? point[2] : 0);
  }

  /** The node at a lattice point. */
  public int node(int order, int[] point) {
    if (this == PRISM) {
      return TRIANGLE.node(order, new int[] {point[0], point[1], 0})
          + point[2] * TRIANGLE.nodeCount(order);
    }
    if (!isSimplex()) {
      return point[0] + (order + 1) * (point[1] + (order + 1) * point[2]);
    }
    int layer = order - point[2];
    int below = TETRAHEDRON.nodeCount(order) - TETRAHEDRON.nodeCount(layer);
    return below + TRIANGLE.nodeCount(layer) - TRIANGLE.nodeCount(layer - point[1]) + point[0];
  }

  /** The lattice point of a vertex. */
  public int[] vertexPoint(int order, int vertex) {
    int bits =
        this == PRISM
            ? ((1 << (vertex % 3)) >> 1) + vertex / 3 * 4
            : isSimplex() ? (1 << vertex) >> 1 : corner(vertex);
    return new int[] {(bits & 1) * order, ((bits >> 1) & 1) * order, (bits >> 2) * order};
  }

  /** The node at each vertex. */
  public int[] vertexNodes(int order) {
    return IntStream.range(0, vertexCount).map(v -> node(order, vertexPoint(order, v))).toArray();
  }

  /**
   * The nodes of the edge, face or cell of that dimension with these vertices, in its own order.
   */
  public int[] nodesOn(int order, int partDimension, int[] vertices) {
    return embed(order, partDimension, vertices, point -> true);
  }

  /** The {@link #nodesOn} a part that are not on its boundary. */
  public int[] nodesInside(int order, int partDimension, int[] vertices) {
    return embed(
        order,
        partDimension,
        vertices,
        point ->
            IntStream.range(0, partDimension).allMatch(a -> point[a] > 0 && point[a] < order)
                && part(partDimension, vertices.length).simplexSum(point) < order);
  }

  private int[] embed(int order, int partDimension, int[] vertices, Predicate<int[]> wanted) {
    CellShape part = part(partDimension, vertices.length);
    int[] origin = vertexPoint(1, vertices[0]);
    return Arrays.stream(part.lattice(order))
        .filter(wanted)
        .mapToInt(
            local -> {
              int[] point = vertexPoint(order, vertices[0]);
              for (int axis = 0; axis < partDimension; axis++) {
                int[] end =
                    vertexPoint(
                        1, vertices[part.simplexAxes() > 0 ? axis + 1 : part.corner(1 << axis)]);
                for (int c = 0; c < 3; c++) {
                  point[c] += local[axis] * (end[c] - origin[c]);
                }
              }
              return node(order, point);
            })
        .toArray();
  }

  public int[] allVertices() {
    return IntStream.range(0, vertexCount).toArray();
  }
}
