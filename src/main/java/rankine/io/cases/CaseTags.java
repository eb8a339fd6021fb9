package rankine.io.cases;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongToIntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.io.mesh.MeshFile;
import rankine.mesh.BoxMesh;
import rankine.mesh.MappedMesh;

/**
 * The parts of a mesh that a case can name.
 *
 * @param attribute the tag of each zone
 */
record CaseTags(Parts zones, LongToIntFunction attribute, Parts boundaries, boolean isPeriodic) {
  /** The tag of the boundary faces that have none in their file. */
  static final int UNTAGGED = 999_999;

  /**
   * The zones or the outer faces. Those that are in the same groups of their file share a tag,
   * which is the group's number if there is only one.
   */
  static final class Parts {
    private final Map<String, Set<Integer>> sets;
    private final Map<Integer, String> names;
    private final Map<List<Integer>, Integer> tags = new HashMap<>();
    private final SortedMap<Integer, List<Integer>> groups = new TreeMap<>();

    /** Takes the groups that each name selects, the name of each group, and each cell's groups. */
    Parts(Map<String, Set<Integer>> sets, Map<Integer, String> names, Stream<List<Integer>> cells) {
      this.sets = sets;
      this.names = names;
      List<List<Integer>> kinds = cells.distinct().toList();
      Set<Integer> used = kinds.stream().flatMap(List::stream).collect(Collectors.toSet());
      PrimitiveIterator.OfInt free =
          IntStream.iterate(UNTAGGED + 1, tag -> tag + 1)
              .filter(tag -> !used.contains(tag))
              .iterator();
      for (List<Integer> kind : kinds) {
        int tag = kind.size() == 1 ? kind.getFirst() : free.nextInt();
        tags.put(kind, tag);
        groups.put(tag, kind);
      }
    }

    /** Parts of one group each, with these names, of which some may have no cells. */
    static Parts of(Map<Integer, String> names, Predicate<Integer> hasCells) {
      Map<String, Set<Integer>> sets = new LinkedHashMap<>();
      names.forEach((group, name) -> sets.put(name, Set.of(group)));
      return new Parts(sets, names, names.keySet().stream().filter(hasCells).map(List::of));
    }

    Set<Integer> tags() {
      return groups.keySet();
    }

    int tag(List<Integer> ofCell) {
      return Objects.requireNonNull(tags.get(ofCell));
    }

    /** What a message calls the cells with a tag. */
    String label(int tag) {
      return groups.getOrDefault(tag, List.of()).stream()
          .map(this::name)
          .collect(Collectors.joining(" or "));
    }

    private String name(int group) {
      return Optional.ofNullable(names.get(group))
          .filter(name -> !name.isEmpty())
          .orElse(Integer.toString(group));
    }

    /** The tags of the cells that are in any of these groups. */
    private List<Integer> holding(Predicate<Integer> group) {
      return groups.entrySet().stream()
          .filter(entry -> entry.getValue().stream().anyMatch(group))
          .map(Map.Entry::getKey)
          .toList();
    }

    private List<String> choices() {
      return Stream.concat(
              groups.values().stream().flatMap(List::stream).sorted().map(this::name),
              sets.entrySet().stream()
                  .filter(set -> !holding(set.getValue()::contains).isEmpty())
                  .map(Map.Entry::getKey))
          .filter(name -> !name.isEmpty())
          .distinct()
          .toList();
    }
  }

  static CaseTags of(BoxMesh box) {
    Map<Integer, String> sides = new TreeMap<>();
    for (int face = 0; face < 2 * box.dimension(); face++) {
      sides.put(face + 1, "xyz".charAt(face / 2) + (face % 2 == 0 ? "_low" : "_high"));
    }
    return new CaseTags(
        Parts.of(Map.of(1, ""), _ -> true),
        _ -> 1,
        Parts.of(sides, side -> !box.isPeriodic((side - 1) / 2)),
        box.periodic() != 0);
  }

  static CaseTags of(MeshFile file) {
    Parts zones =
        new Parts(
            file.zoneSets(),
            file.zoneNames(),
            IntStream.range(0, (int) file.mesh().zoneCount()).mapToObj(file::zoneGroups));
    Map<Integer, String> names = new HashMap<>(Map.of(UNTAGGED, "untagged"));
    file.boundaryTags().forEach(tag -> names.put(tag.tag(), tag.name()));
    Map<String, Set<Integer>> sets = new LinkedHashMap<>(file.boundarySets());
    sets.putIfAbsent("untagged", Set.of(UNTAGGED));
    Parts boundaries =
        new Parts(sets, names, file.outerGroups().stream().map(CaseTags::orUntagged));
    return new CaseTags(
        zones,
        zone -> zones.tag(file.zoneGroups((int) zone)),
        boundaries,
        !file.mesh().periods().isEmpty());
  }

  private static List<Integer> orUntagged(List<Integer> groups) {
    return groups.isEmpty() ? List.of(UNTAGGED) : groups;
  }

  /** The tags of a file's outer faces, and 0 for the others. */
  MappedMesh.FaceTags faces(MeshFile file) {
    MappedMesh.FaceTags outer = MappedMesh.outerTags(file.mesh(), UNTAGGED);
    return (zone, face) ->
        outer.of(zone, face) == 0 ? 0 : boundaries.tag(orUntagged(file.faceGroups(zone, face)));
  }

  /** A name or a number, as it is typed. */
  static String word(CaseValue item) {
    return item.value() instanceof String ? item.text() : Long.toString(item.whole());
  }

  /** The tags of the boundaries that a key names. */
  Set<Integer> resolveBoundaries(CaseValue list) {
    return resolve(
        list, boundaries, "boundary", isPeriodic ? "A periodic side is no boundary. " : "");
  }

  /** The tags that a number, a name or a list of them stands for. */
  static Set<Integer> resolve(CaseValue list, Parts parts, String noun, String hint) {
    if (list.items().isEmpty()) {
      throw list.error("is empty. Name a " + noun + ", or drop the key.");
    }
    Set<Integer> tags = new TreeSet<>();
    for (CaseValue item : list.items()) {
      String typed = word(item);
      Set<Integer> named =
          item.value() instanceof String && !typed.isEmpty() ? parts.sets.get(typed) : null;
      List<Integer> found =
          parts.holding(named != null ? named::contains : group -> typed.equals(group.toString()));
      if (found.isEmpty()) {
        throw item.error(
            "names the %s '%s', which the mesh does not have. %s%s",
            noun, typed, hint, CaseKeys.suggestion(typed, parts.choices()));
      }
      tags.addAll(found);
    }
    return tags;
  }
}
