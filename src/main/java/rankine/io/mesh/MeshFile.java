package rankine.io.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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
  private final Groups zoneGroups;
  private final Groups faceGroups;
  private final boolean overlaps;
  private final StoredMesh mesh;
  private final int[] faceLabels;
  private final int[] outerLabels;
  private final List<BoundaryTag> boundaryTags;

  MeshFile(ParsedMesh source, MeshUse use, Notices notices) {
    format = source.format;
    int dimension = source.dimension();
    zoneGroups = source.groups(dimension);
    faceGroups = source.groups(dimension - 1);
    overlaps = use.boundaries() != MeshUse.Boundaries.STORED_CASE;
    source.setPoints(flatten(source), dimension);
    for (Cells cells : source.zones()) {
      source.setPoints(Serendipity.complete(cells, source.points), dimension);
    }
    // A refusal is the only line, so all remarks wait for the last check.
    List<String> remarks = new ArrayList<>();
    int filePoints = source.points.length / dimension;
    boolean split = split(source, use, remarks::add);
    zones = new NodalZones(source);
    int mirrored = zones.turnRight();
    Topology topology = new Topology(zones, null);
    if (use.boundaries() == MeshUse.Boundaries.CASE) {
      topology = Seams.merge(topology, use.named(), remarks::add);
    }
    topology = PeriodicSides.join(topology, use.periodic(), filePoints);
    remarks.forEach(notices::say);
    // Formats disagree on which way a prism turns, and a piece is no zone of the file.
    if (mirrored > 0 && !split) {
      notices.note(
          source.file + " has " + Text.count(mirrored, "mirrored zone") + ", now turned right.");
    }
    Seams.warn(topology, notices);
    boolean walls = use.boundaries() == MeshUse.Boundaries.WALLS;
    boundaryTags = new Walls(topology, walls ? notices : _ -> {}).apply(walls);
    mesh = topology.mesh;
    faceLabels = topology.labels;
    outerLabels =
        Arrays.stream(topology.boundary.faces())
            .map(topology::number)
            .map(face -> faceLabels[face])
            .distinct()
            .toArray();
  }

  /** Splits the zones if no solver takes them as they are, or if that is asked for. */
  private static boolean split(ParsedMesh source, MeshUse use, Notices notices) {
    List<Cells> kinds = source.zones();
    CellShape shape = kinds.getFirst().shape;
    if (kinds.size() == 1 && shape != CellShape.PRISM && !(use.splits() && shape.isSimplex())) {
      return false;
    }
    String before =
        kinds.stream()
            .map(cells -> cells.shape.counted(cells.count()))
            .collect(Collectors.joining(" and "));
    Splitter.split(source);
    Cells pieces = source.zones().getFirst();
    notices.note(
        "%s has %s, now split into %s.", source.file, before, pieces.shape.counted(pieces.count()));
    return true;
  }

  /** The points without the coordinates beyond the zones' dimension, which must be constant. */
  private static double[] flatten(ParsedMesh source) {
    int dimension = source.dimension();
    int each = source.components;
    double[] given = source.points;
    if (each == dimension) {
      return given;
    }
    if (each < dimension) {
      throw source.error(
          "its zones have %d dimensions, but its points only %d. Correct the dimension.",
          dimension, each);
    }
    double[] extents = new double[each];
    int first = source.zones().getFirst().point(0, 0);
    for (Cells cells : source.zones()) {
      for (int k = 0; k < cells.count() * cells.nodesEach; k++) {
        int point = cells.point(k / cells.nodesEach, k % cells.nodesEach);
        for (int axis = 0; point != Cells.MISSING && axis < each; axis++) {
          extents[axis] =
              Math.max(
                  extents[axis], Math.abs(given[point * each + axis] - given[first * each + axis]));
        }
      }
    }
    if (Arrays.stream(extents, dimension, each).max().orElseThrow()
        > PLANAR * Arrays.stream(extents).max().orElseThrow()) {
      String cause =
          dimension == 2
              ? "a surface in 3D is not supported. A 2D mesh must lie in a plane of constant z."
              : "a curve is not supported. A 1D mesh must lie along x.";
      String inGmsh =
          " If this is only the boundary, run gmsh -%d; and once there are physical groups, the interior needs one too.";
      throw source.error(source.isGmsh() ? cause + inGmsh : cause, dimension + 1);
    }
    double[] points = new double[given.length / each * dimension];
    Arrays.setAll(points, k -> given[k / dimension * each + k % dimension]);
    return points;
  }

  public BaseMesh mesh() {
    return mesh;
  }

  /** The format, such as "Gmsh 4.1, binary". */
  public String format() {
    return format;
  }

  public CellShape shape() {
    return zones.shape;
  }

  /** The degree of the zones' geometry; 1 if they are straight. */
  public int order() {
    return zones.cells.order;
  }

  /** The lowest of a zone's {@link #zoneGroups}. */
  public int zoneAttribute(int zone) {
    return Math.max(1, zoneGroups.lowest(zones.cells.attribute(zone)));
  }

  /**
   * A zone's attributes, blocks or physical groups, in ascending order; 1 if the file gives none.
   */
  public List<Integer> zoneGroups(int zone) {
    int label = zones.cells.attribute(zone);
    return overlaps && label < 0 ? zoneGroups.members(label) : List.of(zoneAttribute(zone));
  }

  /** The tags of a zone's face, in ascending order. The mesh has only the first. */
  public List<Integer> faceGroups(long zone, int face) {
    return groupsOfFace(faceLabels[mesh.face((int) zone, face)]);
  }

  /** Each list of {@link #faceGroups} that an outer face has. */
  public List<List<Integer>> outerGroups() {
    return Arrays.stream(outerLabels).mapToObj(this::groupsOfFace).toList();
  }

  private List<Integer> groupsOfFace(int label) {
    return faceGroups.members(overlaps ? label : faceGroups.lowest(label));
  }

  /** The zone attributes that each name selects. */
  public Map<String, Set<Integer>> zoneSets() {
    return zoneGroups.sets();
  }

  /** The boundary tags that each name selects. */
  public Map<String, Set<Integer>> boundarySets() {
    return faceGroups.sets();
  }

  /** The names that the file gives to zone attributes. */
  public Map<Integer, String> zoneNames() {
    return zoneGroups.names();
  }

  /** The groups of the outer faces, in ascending order. */
  public List<BoundaryTag> boundaryTags() {
    return boundaryTags;
  }

  /** Measures the zones, at about the cost of reading them. */
  public MeshQuality quality() {
    return MeshQuality.of(zones);
  }
}
