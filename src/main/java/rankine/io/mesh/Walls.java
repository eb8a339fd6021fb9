package rankine.io.mesh;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * Puts a file's boundary tags on a mesh, or walls from the normals if it has none, and warns of
 * doubts.
 */
final class Walls {
  /** A face is perpendicular to an axis if its extent along it is below this share of its size. */
  private static final double THIN = 1e-5;

  /** The outer faces of one group, and a point on the first that is askew. */
  private static final class Census {
    private int faces;
    private int askew;
    private int held;
    private int point;
  }

  private final NodalZones zones;
  private final Topology topology;
  private final Boundary boundary;
  private final Groups groups;
  private final Notices notices;

  Walls(Topology topology, Notices notices) {
    this.topology = topology;
    this.notices = notices;
    zones = topology.zones;
    boundary = topology.boundary;
    groups = topology.groups;
  }

  /**
   * Gives each face its lowest group as its tag, as the walls are 1 to 3.
   *
   * @param needsNumbers whether groups that the file only names leave the walls to be found
   */
  List<BoundaryTag> apply(boolean needsNumbers) {
    int[] labels = topology.labels;
    boolean tagged =
        Arrays.stream(labels)
            .filter(label -> label != 0)
            .map(groups::lowest)
            .anyMatch(tag -> !needsNumbers || groups.isNumbered(tag));
    if (!tagged) {
      tagByNormals(Arrays.stream(labels).anyMatch(label -> label != 0));
    }
    for (int face = 0; face < labels.length; face++) {
      topology.mesh.tagFace(face, groups.lowest(labels[face]));
    }
    Map<Integer, Census> byTag = new TreeMap<>();
    IntArrayList free = new IntArrayList();
    for (int face : boundary.faces()) {
      int label = labels[topology.number(face)];
      int lowest = groups.lowest(label);
      for (int tag : label == 0 ? List.of(0) : groups.members(label)) {
        Census census = byTag.computeIfAbsent(tag, _ -> new Census());
        census.faces++;
        census.held += tag != lowest && isWall(lowest) ? 1 : 0;
        if (tag == lowest && isWall(tag) && normalAxis(face) != tag - 1 && census.askew++ == 0) {
          census.point = boundary.vertex(face, 0);
        }
      }
      if (!isWall(lowest)) {
        free.add(boundary.vertex(face, 0));
      }
    }
    warn(byTag, free, tagged);
    List<BoundaryTag> tags = new ArrayList<>();
    byTag.forEach(
        (tag, census) -> {
          String name = !tagged && isWall(tag) ? "" : groups.names().getOrDefault(tag, "");
          tags.add(new BoundaryTag(tag, name, census.faces, census.askew, census.held));
        });
    return tags;
  }

  private boolean isWall(int tag) {
    return tag >= 1 && tag <= zones.dimension;
  }

  private void tagByNormals(boolean named) {
    if (boundary.faces().length == 0) {
      return;
    }
    int walls = 0;
    for (int face : boundary.faces()) {
      int tag = normalAxis(face) + 1;
      topology.labels[topology.number(face)] =
          groups.join(topology.labels[topology.number(face)], tag);
      walls += Integer.signum(tag);
    }
    notices.note(
        "%s has no %s, so faces whose normal follows an axis become walls: %d of %d.",
        zones.source.file,
        named ? "numbered boundary tags" : "boundary tags",
        walls,
        boundary.faces().length);
  }

  /** The axis to which a face is perpendicular, or -1. */
  private int normalAxis(int face) {
    double[] first = zones.point(boundary.vertex(face, 0));
    double[] extents = new double[first.length];
    for (double[] node : boundary.nodes(face)) {
      Arrays.setAll(extents, axis -> Math.max(extents[axis], Math.abs(node[axis] - first[axis])));
    }
    int thinnest = 0;
    for (int axis = 1; axis < extents.length; axis++) {
      thinnest = extents[axis] < extents[thinnest] ? axis : thinnest;
    }
    return extents[thinnest] <= THIN * Arrays.stream(extents).max().orElseThrow() ? thinnest : -1;
  }

  private void warn(Map<Integer, Census> byTag, IntArrayList free, boolean tagged) {
    String convention =
        List.of(
                "Tag 1 makes a wall.",
                "Tag walls across x with 1 and across y with 2.",
                "Tag walls across x with 1, across y with 2 and across z with 3.")
            .get(zones.dimension - 1);

    for (Map.Entry<Integer, Census> entry : byTag.entrySet()) {
      Census census = entry.getValue();
      if (census.askew > 0) {
        char axis = "xyz".charAt(entry.getKey() - 1);
        notices.warn(
            "%s has %s with tag %d not perpendicular to the %c axis, the first at %s. The tag holds only the %c velocity at zero, so gas moves the boundary there. %s",
            zones.source.file,
            Text.count(census.askew, "face"),
            entry.getKey(),
            axis,
            zones.describe(census.point),
            axis,
            convention);
      }
    }
    if (!free.isEmpty()) {
      notices.warn(
          "%s has %s left free, the first at %s. Nothing holds the gas there. %s",
          zones.source.file,
          Text.count(free.size(), "boundary face"),
          zones.describe(free.get(0)),
          tagged ? convention : "A wall must be perpendicular to an axis.");
    }
  }
}
