package rankine.io.mesh;

import com.carrotsearch.hppc.IntHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Periods;
import rankine.support.BadInputException;
import rankine.support.DisjointSets;

/**
 * Pairs the outer faces that are images of each other: those whose points the file links, and those
 * across the axes that the user names.
 */
final class PeriodicSides {
  /**
   * A box has 13 translations between the images of its corners. A rotation has one for each point.
   */
  private static final int MOST_TRANSLATIONS = 64;

  private final ParsedMesh source;
  private final NodalZones zones;
  private final Boundary boundary;
  private final FaceMatcher matcher;
  private final List<Periods.Period> translations = new ArrayList<>();
  private final List<FaceMatcher.Match> matches = new ArrayList<>();
  private final IntHashSet pairedFaces = new IntHashSet();
  private final BitSet pairedPoints = new BitSet();

  private PeriodicSides(Topology cut) {
    source = cut.source;
    zones = cut.zones;
    boundary = cut.boundary;
    matcher = new FaceMatcher(cut);
  }

  /**
   * The topology with its periodic sides joined, if it has any.
   *
   * @param axes as {@link MeshUse#periodic}
   * @param filePoints how many points the file had before its zones were split
   */
  static Topology join(Topology cut, int axes, int filePoints) {
    int dimension = cut.zones.dimension;
    if (cut.source.links.isEmpty() && Periods.checkedAxes(axes, dimension) == 0) {
      return cut;
    }
    PeriodicSides sides = new PeriodicSides(cut);
    sides.followLinks(filePoints);
    for (int axis = 0; axis < dimension; axis++) {
      if (((Periods.checkedAxes(axes, dimension) >> axis) & 1) != 0) {
        sides.pairAcross(axis);
      }
    }
    return sides.matches.isEmpty() ? cut : sides.joined();
  }

  private void followLinks(int filePoints) {
    BitSet outer = new BitSet();
    boundary.vertices().forEach(outer::set);
    BitSet linked = new BitSet();
    List<Periods.Period> distinct = new ArrayList<>();
    for (ParsedMesh.Link link : source.links) {
      Periods.Period period =
          new Periods.Period(zones.point(link.point()), zones.point(link.image()));
      if (outer.get(link.point()) && outer.get(link.image()) && link.point() != link.image()) {
        linked.set(link.point());
        linked.set(link.image());
        if (distinct.stream().noneMatch(known -> isAlike(known.vector(), period.vector()))) {
          distinct.add(period);
        }
        if (distinct.size() > MOST_TRANSLATIONS) {
          throw unmatched(link.point());
        }
      }
    }
    // A wall may lie opposite a wall. Its pieces are known by the file's points, or by those beside
    // them.
    BitSet walled = new BitSet();
    for (int face : boundary.faces()) {
      if (boundary.vertices(face).anyMatch(point -> point < filePoints && !linked.get(point))) {
        boundary.vertices(face).filter(point -> !linked.get(point)).forEach(walled::set);
      }
    }
    for (Periods.Period period : distinct) {
      pair(period, face -> boundary.vertices(face).noneMatch(walled::get));
    }
    linked.andNot(pairedPoints);
    if (!linked.isEmpty()) {
      throw unmatched(linked.nextSetBit(0));
    }
  }

  private static boolean isAlike(double[] one, double[] other) {
    return Math.min(
            SmallMatrices.norm(SmallMatrices.plus(one, 1, other)),
            SmallMatrices.norm(SmallMatrices.plus(one, -1, other)))
        <= Periods.TOLERANCE * SmallMatrices.norm(one);
  }

  private BadInputException unmatched(int point) {
    return source.error(
        "the mesh is torn, or periodic by other than a translation, at %s. Only sides that are shifted copies of each other can be joined. %s",
        zones.describe(point),
        source.isGmsh()
            ? "To have walls there, remove the $Periodic section."
            : "Save the mesh before MakePeriodic, or give its zones the same vertices.");
  }

  private void pairAcross(int axis) {
    DoubleSummaryStatistics range =
        boundary.vertices().mapToDouble(point -> zones.coordinate(point, axis)).summaryStatistics();
    double[] shift = new double[source.dimension()];
    shift[axis] = range.getMax() - range.getMin();
    pair(new Periods.Period(new double[shift.length], shift), _ -> true);
    int found = 0;
    for (int face : boundary.faces()) {
      for (double side : new double[] {range.getMin(), range.getMax()}) {
        if (boundary
            .vertices(face)
            .allMatch(
                point ->
                    Math.abs(zones.coordinate(point, axis) - side)
                        <= Periods.TOLERANCE * shift[axis])) {
          found++;
          if (!pairedFaces.contains(face)) {
            throw source.error(
                "it cannot be periodic along %c, as the face at %s has no twin on the opposite side. Mesh both sides alike%s.",
                "xyz".charAt(axis),
                zones.describe(boundary.vertex(face, 0)),
                source.isGmsh() ? ", with Gmsh's Periodic" : "");
          }
        }
      }
    }
    if (found == 0) {
      throw source.error(
          "it cannot be periodic along %c, as it has no flat sides across that axis. Drop the axis, or link the sides in the mesh's file.",
          "xyz".charAt(axis));
    }
  }

  private void pair(Periods.Period period, IntPredicate allowed) {
    int before = matches.size();
    for (FaceMatcher.Match match : matcher.matches(period.vector())) {
      if (match.isOpposite()
          && IntStream.of(match.one(), match.other())
              .allMatch(allowed.and(face -> !pairedFaces.contains(face)))) {
        matches.add(match);
        pairedFaces.addAll(match.one(), match.other());
        Stream.of(match.vertices(), match.images())
            .flatMapToInt(Arrays::stream)
            .forEach(pairedPoints::set);
      }
    }
    if (matches.size() > before) {
      FaceMatcher.Match first = matches.get(before);
      double[] from = zones.point(first.vertices()[0]);
      translations.add(new Periods.Period(from, SmallMatrices.plus(from, 1, period.vector())));
    }
  }

  /**
   * A vertex's images follow it, in an order that no translation changes. So the two faces of a
   * pair count their nodes alike.
   */
  private Topology joined() {
    DisjointSets pieces = Seams.pieces(zones);
    DisjointSets images = new DisjointSets(zones.pointCount());
    for (FaceMatcher.Match match : matches) {
      if (pieces.root(match.vertices()[0]) != pieces.root(match.images()[0])) {
        throw unmatched(match.images()[0]);
      }
      match.join(images);
    }
    int[] sets = images.numbers();
    Topology topology =
        new Topology(
            zones,
            Comparator.<Integer>comparingInt(point -> sets[point])
                .thenComparingDouble(point -> Periods.along(zones.point(point))));
    topology.join(
        Periods.spanning(translations)
            .orElseThrow(() -> unmatched(matches.getFirst().vertices()[0])),
        matches);
    return topology;
  }
}
