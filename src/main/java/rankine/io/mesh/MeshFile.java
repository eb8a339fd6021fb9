package rankine.io.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import rankine.io.format.CellShape;
import rankine.mesh.BaseMesh;
import rankine.mesh.topology.StoredMesh;
import rankine.support.Notices;
import rankine.support.Text;

/** A mesh as a file gave it: checked, turned right and with its walls. */
public final class MeshFile {
  /** A coordinate is constant if it varies by less than this share of the mesh's size. */
  private static final double PLANAR = 1e-9;

  private final String format;
  private final NodalZones zones;
  private final Map<Integer, String> zoneNames;
  private final StoredMesh mesh;
  private final List<BoundaryTag> boundaryTags;

  MeshFile(ParsedMesh source, Notices notices, Notices ofWalls) {
    format = source.format();
    Cells cells = source.zones();
    CellShape shape = cells.shape();
    zoneNames = Collections.unmodifiableMap(source.names(shape.dimension()));
    double[] points = flatten(source, cells);
    zones = new NodalZones(cells, Serendipity.complete(cells, points), source.lobatto());
    int mirrored = zones.turnRight(source);

    int[] vertexOfPoint = new int[points.length / shape.dimension()];
    int[] zoneVertices = cells.vertices();
    double[] vertices = keepVertices(zoneVertices, vertexOfPoint);
    int[] corners = corners(shape, zoneVertices, vertexOfPoint);
    mesh =
        StoredMesh.of(
            shape.dimension(),
            shape.isSimplex(),
            vertices,
            corners,
            cells.order() > 1 ? zones : null);
    Boundary boundary = new Boundary(source, zones, mesh);
    List<String> remarks = new ArrayList<>();
    boundaryTags =
        new Walls(source, zones, boundary, remarks::add)
            .apply(
                mesh,
                (face, tag) ->
                    mesh.tagFace(
                        Arrays.stream(face).map(point -> vertexOfPoint[point]).toArray(), tag));
    if (mirrored > 0) {
      notices.note(
          source.file() + " has " + Text.count(mirrored, "mirrored zone") + ", now turned right.");
    }
    Seams.warn(source, zones, boundary, notices);
    remarks.forEach(ofWalls::say);
  }

  /** The points without the coordinates beyond the zones' dimension, which must be constant. */
  private static double[] flatten(ParsedMesh source, Cells cells) {
    int dimension = cells.shape().dimension();
    int each = source.components();
    double[] given = source.points();
    if (each == dimension) {
      return given;
    }
    double[] extents = new double[each];
    for (int zone = 0; zone < cells.count(); zone++) {
      for (int node = 0; node < cells.nodesEach(); node++) {
        int point = cells.point(zone, node);
        for (int axis = 0; point != Cells.MISSING && axis < each; axis++) {
          extents[axis] =
              Math.max(
                  extents[axis],
                  Math.abs(given[point * each + axis] - given[cells.point(0, 0) * each + axis]));
        }
      }
    }
    if (Arrays.stream(extents, dimension, each).max().orElseThrow()
        > PLANAR * Arrays.stream(extents).max().orElseThrow()) {
      throw source.error(
          (dimension == 2
                  ? "a surface in 3D is not supported. A 2D mesh must lie in a plane of constant z."
                  : "a curve is not supported. A 1D mesh must lie along x.")
              + (source.isGmsh()
                  ? Text.format(
                      " If this is only the boundary, run gmsh -%d; and once there are physical groups, the interior needs one too.",
                      dimension + 1)
                  : ""));
    }
    double[] points = new double[given.length / each * dimension];
    Arrays.setAll(points, k -> given[k / dimension * each + k % dimension]);
    return points;
  }

  /** Numbers the points that are vertices of zones, in their order, and the others -1. */
  private double[] keepVertices(int[] zoneVertices, int[] vertexOfPoint) {
    BitSet used = new BitSet();
    Arrays.stream(zoneVertices).forEach(used::set);
    int[] kept = used.stream().toArray();
    Arrays.fill(vertexOfPoint, -1);
    for (int vertex = 0; vertex < kept.length; vertex++) {
      vertexOfPoint[kept[vertex]] = vertex;
    }
    int dimension = shape().dimension();
    double[] vertices = new double[kept.length * dimension];
    Arrays.setAll(vertices, k -> zones.coordinate(kept[k / dimension], k % dimension));
    return vertices;
  }

  /** From the points at cells' vertices to the mesh's vertices at their corners. */
  private static int[] corners(CellShape shape, int[] points, int[] vertexOfPoint) {
    int size = shape.vertexCount();
    int[] corners = new int[points.length];
    Arrays.setAll(corners, k -> vertexOfPoint[points[k - k % size + shape.corner(k % size)]]);
    return corners;
  }

  public BaseMesh mesh() {
    return mesh;
  }

  /** Such as "Gmsh 4.1, binary". */
  public String format() {
    return format;
  }

  public CellShape shape() {
    return zones.cells().shape();
  }

  /** The degree of the zones' geometry; 1 if they are straight. */
  public int order() {
    return zones.cells().order();
  }

  /** A zone's attribute, material or physical group; 1 if the file gives none. */
  public int zoneAttribute(int zone) {
    return Math.max(1, zones.cells().attribute(zone));
  }

  /** The names that the file gives to zone attributes. */
  public Map<Integer, String> zoneNames() {
    return zoneNames;
  }

  /** In ascending order. */
  public List<BoundaryTag> boundaryTags() {
    return boundaryTags;
  }

  /** Measures the zones, at about the cost of reading them. */
  public MeshQuality quality() {
    return MeshQuality.of(zones);
  }
}
