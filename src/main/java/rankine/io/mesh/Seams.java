package rankine.io.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import rankine.support.DisjointSets;
import rankine.support.Notices;
import rankine.support.Text;

/** Zones that look joined and are not, as when shapes are meshed one by one. */
final class Seams {
  private Seams() {}

  /**
   * Joins zones whose outer faces coincide: it gives the cells one point for each set of merged
   * vertices.
   *
   * @param named the names or numbers of the groups whose faces stay apart
   */
  static Topology merge(Topology cut, Set<String> named, Notices notices) {
    Set<Integer> groups = new HashSet<>();
    for (String word : named) {
      Set<Integer> number = word.matches("\\d{1,9}") ? Set.of(Integer.valueOf(word)) : Set.of();
      groups.addAll(cut.groups.sets().getOrDefault(word, number));
    }
    IntPredicate isNamed =
        face -> !Collections.disjoint(groups, cut.groups.members(cut.labels[cut.number(face)]));
    List<FaceMatcher.Match> kept = new ArrayList<>();
    List<FaceMatcher.Match> seam = new ArrayList<>();
    for (FaceMatcher.Match match : new FaceMatcher(cut).matches(new double[cut.zones.dimension])) {
      (isNamed.test(match.one()) || isNamed.test(match.other()) ? kept : seam).add(match);
    }
    if (seam.isEmpty()) {
      return cut;
    }
    DisjointSets merged = new DisjointSets(cut.zones.pointCount());
    seam.forEach(match -> match.join(merged));
    for (FaceMatcher.Match match : kept) {
      if (IntStream.range(0, match.images().length)
          .allMatch(k -> merged.root(match.vertices()[k]) == merged.root(match.images()[k]))) {
        throw cut.source.error(
            "the named boundary at %s lies within a seam and is only one face wide, so merging would close it. Give it two faces or more.",
            cut.zones.describe(match.vertices()[0]));
      }
    }
    cut.source.renumber(merged::root);
    notices.note(
        "%s has %s of coinciding faces, the first at %s, now merged. To keep a wall there, name those faces in a [[boundary]].",
        cut.source.file,
        Text.count(seam.size(), "pair"),
        cut.zones.describe(seam.getFirst().vertices()[0]));
    return new Topology(cut.zones, null);
  }

  /** Warns of those that are left. */
  static void warn(Topology topology, Notices notices) {
    NodalZones zones = topology.zones;
    String remedy = zones.source.isGmsh() ? " (in Gmsh, with Coherence or BooleanFragments)" : "";
    Set<List<Double>> positions = new HashSet<>();
    // Adding 0 makes -0 equal to 0.
    IntPredicate isNew =
        point -> positions.add(Arrays.stream(zones.point(point)).mapToObj(x -> x + 0.0).toList());
    int[] doubles =
        topology.boundary.vertices().sorted().distinct().filter(isNew.negate()).toArray();
    if (doubles.length > 0) {
      notices.warn(
          "%s has %s at the position of another, the first at %s. The zones there are not joined; merge the vertices%s unless that is meant.",
          zones.source.file,
          doubles.length == 1 ? "1 vertex" : doubles.length + " vertices",
          zones.describe(doubles[0]),
          remedy);
      return;
    }
    int[] pieces =
        Arrays.stream(zones.cells.vertices())
            .map(pieces(zones)::root)
            .distinct()
            .sorted()
            .toArray();
    if (pieces.length > 1) {
      notices.warn(
          "%s is in %d pieces that share no vertex, one of them at %s. They do not act on each other; join them%s unless that is meant.",
          zones.source.file, pieces.length, zones.describe(pieces[1]), remedy);
    }
  }

  /** The sets of vertices that zones connect. */
  static DisjointSets pieces(NodalZones zones) {
    Cells cells = zones.cells;
    DisjointSets joined = new DisjointSets(zones.pointCount());
    for (int zone = 0; zone < cells.count(); zone++) {
      for (int vertex = 1; vertex < cells.shape.vertexCount(); vertex++) {
        joined.join(cells.vertex(zone, 0), cells.vertex(zone, vertex));
      }
    }
    return joined;
  }
}
