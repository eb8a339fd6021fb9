package rankine.io;

import com.carrotsearch.hppc.IntArrayList;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import rankine.mesh.UnstructuredMesh;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** Reads MFEM v1.0 meshes of straight-sided segments, quadrilaterals or hexahedra. */
public final class MfemMeshReader {
  /** MFEM's geometry numbers for the tensor-product shapes, by dimension. */
  static final int[] GEOMETRY = {0, 1, 3, 5};

  private static final List<String> SHAPES =
      List.of(
          "points",
          "segments",
          "triangles",
          "quadrilaterals",
          "tetrahedra",
          "hexahedra",
          "prisms",
          "pyramids");

  private final Tokens tokens;
  private int dimension;

  /** Zones or boundary faces. */
  private record Cells(int[] attributes, int[] corners) {}

  private MfemMeshReader(Tokens tokens) {
    this.tokens = tokens;
  }

  public static UnstructuredMesh read(Path file, Notices notices) {
    return read(file.toString(), MeshReader.content(file), notices);
  }

  static UnstructuredMesh read(String file, byte[] content, Notices notices) {
    UnstructuredMesh mesh = new MfemMeshReader(new Tokens(file, content)).read(file);
    if (mesh.mirroredZones() > 0) {
      notices.note(
          file
              + " has "
              + Text.count(mesh.mirroredZones(), "mirrored zone")
              + ", now turned right.");
    }
    return mesh;
  }

  /** MFEM goes round each face; a corner's bits say at which end of each axis it is. */
  static int corner(int mfemVertex) {
    return mfemVertex ^ ((mfemVertex >> 1) & 1);
  }

  private UnstructuredMesh read(String file) {
    if (!(tokens.accept("MFEM") && tokens.accept("mesh") && tokens.accept("v1.0"))) {
      throw tokens.error(
          "the file does not begin with 'MFEM mesh v1.0', the one format that Rankine reads. Convert it to that.");
    }
    tokens.expect("dimension");
    dimension = tokens.nextInt("a dimension", 1, 3);
    Cells zones = cells("elements", dimension, 1);
    Cells boundary = cells("boundary", dimension - 1, 0);
    double[] vertices = vertices();
    int highest = Arrays.stream(zones.corners()).max().orElseThrow();
    try {
      if (highest >= vertices.length / dimension) {
        throw new BadInputException(
            "a zone uses vertex "
                + highest
                + ", but there are only "
                + vertices.length / dimension
                + ". Vertices count from 0.");
      }
      return tagged(new UnstructuredMesh(dimension, vertices, zones.corners()), boundary);
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }

  private UnstructuredMesh tagged(UnstructuredMesh mesh, Cells boundary) {
    int size = 1 << (dimension - 1);
    for (int face = 0; face < boundary.attributes().length; face++) {
      if (!mesh.tagFace(
          Arrays.copyOfRange(boundary.corners(), face * size, (face + 1) * size),
          boundary.attributes()[face])) {
        throw new BadInputException(
            "boundary element "
                + face
                + " (counting from 0) is not a face of any zone. Check its vertices.");
      }
    }
    return mesh;
  }

  private Cells cells(String section, int cellDimension, int least) {

    tokens.expect(section);
    int size = 1 << cellDimension;
    int count = tokens.nextCount(least > 0 ? "elements" : "boundary elements", least, 3);
    IntArrayList attributes = new IntArrayList();
    IntArrayList corners = new IntArrayList();
    for (int cell = 0; cell < count; cell++) {
      attributes.add(tokens.nextInt("an attribute", 0, Integer.MAX_VALUE));
      int geometry = tokens.nextInt("a geometry", 0, SHAPES.size() - 1);
      if (geometry != GEOMETRY[cellDimension]) {
        throw tokens.error(
            Text.format(
                "%s are not supported here. In %dD, the %s must all be %s.",
                SHAPES.get(geometry),
                dimension,
                section.equals("boundary") ? "boundary elements" : section,
                SHAPES.get(GEOMETRY[cellDimension])));
      }
      corners.resize(corners.size() + size);
      for (int vertex = 0; vertex < size; vertex++) {
        corners.set(
            cell * size + corner(vertex), tokens.nextInt("a vertex number", 0, Integer.MAX_VALUE));
      }
    }
    return new Cells(attributes.toArray(), corners.toArray());
  }

  private double[] vertices() {
    tokens.expect("vertices");
    int count = tokens.nextCount("vertices", 1, dimension);
    boolean byComponent = false;
    if (tokens.accept("nodes")) {
      tokens.expect("FiniteElementSpace");
      tokens.expect("FiniteElementCollection:");
      String collection = tokens.next("a finite element collection");
      if (!collection.matches("Linear|H1_[123]D_P1")) {
        String kind = collection.startsWith("L2") ? "periodic meshes" : "curved zones";
        throw tokens.error(
            kind
                + " ("
                + collection
                + " nodes) are not supported. Give plain vertices, or Linear nodes.");
      }
      tokens.expect("VDim:");
      spaceDimension();
      tokens.expect("Ordering:");
      byComponent = tokens.nextInt("an ordering", 0, 1) == 0;
    } else {
      spaceDimension();
    }
    double[] vertices = new double[count * dimension];
    for (int i = 0; i < vertices.length; i++) {
      vertices[byComponent ? i % count * dimension + i / count : i] =
          tokens.nextDouble("a coordinate");
    }
    if (tokens.hasNext()) {
      throw tokens.unexpected("the end of the file", tokens.next("more"));
    }
    return vertices;
  }

  private void spaceDimension() {
    int space = tokens.nextInt("a number of coordinates", 1, 3);
    if (space != dimension) {
      throw tokens.error(
          Text.format(
              "a %dD mesh with %d coordinates, such as a surface, is not supported. Give each vertex %d.",
              dimension, space, dimension));
    }
  }
}
