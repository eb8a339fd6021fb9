package rankine.io.mesh;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rankine.io.format.CellShape;
import rankine.mesh.BaseMesh;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * Puts a file's boundary tags on a mesh, or walls from the normals if it has none, and warns of
 * doubts.
 */
public final class Walls {
  /** A face is perpendicular to an axis if its extent along it is below this share of its size. */
  private static final double THIN = 1e-5;

  /**
   * Tags the face with these points at its vertices, in {@link CellShape}'s order; false if there
   * is none.
   */
  @FunctionalInterface
  interface Tagger {
    boolean tag(int[] points, int tag);
  }

  /** The boundary faces with one tag, and a point on the first and on the first that is askew. */
  private static final class Census {
    private int faces;
    private int askew;
    private int point;
  }

  private final ParsedMesh source;
  private final NodalZones zones;
  private final Boundary boundary;
  private final Notices notices;
  private final CellShape shape;
  private final int[][] faceNodes;

  Walls(ParsedMesh source, NodalZones zones, Boundary boundary, Notices notices) {
    this.source = source;
    this.zones = zones;
    this.boundary = boundary;
    this.notices = notices;
    shape = zones.cells().shape();
    faceNodes =
        Arrays.stream(shape.faces())
            .map(face -> shape.nodesOn(zones.cells().order(), shape.dimension() - 1, face))
            .toArray(int[][]::new);
  }

  List<BoundaryTag> apply(BaseMesh mesh, Tagger tagger) {
    // A face in several groups keeps its wall tag, which comes last.
    int tagged = copyTags(tagger, false) + copyTags(tagger, true);
    if (tagged == 0) {
      tagByNormals(tagger);
    }
    int[] meshFaces = shape.meshFaces();
    Map<Integer, Census> byTag = new TreeMap<>();
    for (int face : boundary.faces()) {
      int tag = mesh.boundaryAttribute(boundary.zone(face), meshFaces[boundary.side(face)]);
      Census census = byTag.computeIfAbsent(tag, _ -> new Census());
      boolean askew = isWall(tag) && normalAxis(face) != tag - 1;
      census.point =
          census.faces == 0 || (askew && census.askew == 0)
              ? boundary.vertex(face, 0)
              : census.point;
      census.faces++;
      census.askew += askew ? 1 : 0;
    }
    warn(byTag, tagged > 0);
    Map<Integer, String> names = source.names(shape.dimension() - 1);
    return byTag.entrySet().stream()
        .map(
            entry ->
                new BoundaryTag(
                    entry.getKey(),
                    tagged == 0 ? "" : names.getOrDefault(entry.getKey(), ""),
                    entry.getValue().faces,
                    entry.getValue().askew))
        .toList();
  }

  private boolean isWall(int tag) {
    return tag >= 1 && tag <= shape.dimension();
  }

  /** Copies the file's wall tags, or its others; returns how many faces got one. */
  private int copyTags(Tagger tagger, boolean walls) {
    int copied = 0;
    int[] points = new int[shape.face().vertexCount()];
    for (Cells group : source.ofDimension(shape.dimension() - 1)) {
      for (int cell = 0; cell < group.count(); cell++) {
        int tag = group.attribute(cell);
        if (tag == 0 || isWall(tag) != walls) {
          continue;
        }
        boolean fits = group.shape() == shape.face();
        for (int k = 0; fits && k < points.length; k++) {
          points[k] = group.vertex(cell, k);
        }
        if (fits && tagger.tag(points, tag)) {
          copied++;
        } else if (!source.straysAllowed()) {
          throw source.error(
              group,
              cell,
              "boundary element "
                  + cell
                  + " (counting from 0) is not a face of any zone. Check its vertices.");
        }
      }
    }
    return copied;
  }

  private void tagByNormals(Tagger tagger) {
    int walls = 0;
    int[] points = new int[shape.face().vertexCount()];
    for (int face : boundary.faces()) {
      int axis = normalAxis(face);
      Arrays.setAll(points, k -> boundary.vertex(face, k));
      walls += axis >= 0 && tagger.tag(points, axis + 1) ? 1 : 0;
    }
    notices.note(
        Text.format(
            "%s has no boundary tags, so faces whose normal follows an axis become walls: %d of %d.",
            source.file(), walls, boundary.faces().length));
  }

  /** The axis to which a face is perpendicular, or -1. */
  private int normalAxis(int face) {
    double[] extents = new double[shape.dimension()];
    double size = 0;
    int[] nodes = faceNodes[boundary.side(face)];
    for (int axis = 0; axis < extents.length; axis++) {
      double first = zones.coordinate(boundary.vertex(face, 0), axis);
      for (int node : nodes) {
        extents[axis] =
            Math.max(
                extents[axis],
                Math.abs(
                    zones.coordinate(zones.cells().point(boundary.zone(face), node), axis)
                        - first));
      }
      size = Math.max(size, extents[axis]);
    }
    int thinnest = 0;
    for (int axis = 1; axis < extents.length; axis++) {
      thinnest = extents[axis] < extents[thinnest] ? axis : thinnest;
    }
    return extents[thinnest] <= THIN * size ? thinnest : -1;
  }

  private void warn(Map<Integer, Census> byTag, boolean tagged) {
    String convention =
        List.of(
                "Tag 1 makes a wall.",
                "Tag walls across x with 1 and across y with 2.",
                "Tag walls across x with 1, across y with 2 and across z with 3.")
            .get(shape.dimension() - 1);
    int free = 0;
    int freePoint = 0;
    for (Map.Entry<Integer, Census> entry : byTag.entrySet()) {
      Census census = entry.getValue();
      if (!isWall(entry.getKey())) {
        freePoint = free == 0 ? census.point : freePoint;
        free += census.faces;
      } else if (census.askew > 0) {
        char axis = "xyz".charAt(entry.getKey() - 1);
        notices.warn(
            Text.format(
                "%s has %s with tag %d not perpendicular to the %c axis, the first at %s. The tag holds only the %c velocity at zero, so gas moves the boundary there. %s",
                source.file(),
                Text.count(census.askew, "face"),
                entry.getKey(),
                axis,
                zones.describe(census.point),
                axis,
                convention));
      }
    }
    if (free > 0) {
      notices.warn(
          Text.format(
              "%s has %s left free, the first at %s. Nothing holds the gas there. %s",
              source.file(),
              Text.count(free, "boundary face"),
              zones.describe(freePoint),
              tagged ? convention : "A wall must be perpendicular to an axis."));
    }
  }
}
