package rankine.io.mesh;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The groups that a file's cells of one dimension belong to: attributes, tags, blocks or sets.
 *
 * <p>A cell has one <em>label</em>: 0 for no group, the number of its only group, or a negative
 * number that stands for several.
 */
final class Groups {
  /** The first number that can be given to a boundary, as 1 to 3 are walls. */
  static final int FIRST_FREE_TAG = 4;

  private final NavigableMap<Integer, String> names = new TreeMap<>();
  private final Map<String, Set<Integer>> sets = new LinkedHashMap<>();
  private final Set<Integer> invented = new HashSet<>();
  private final List<List<Integer>> unions = new ArrayList<>();
  private final Map<List<Integer>, Integer> labels = new HashMap<>();

  /**
   * Gives a group a name, which may be empty. A name may serve several groups, and a group keeps
   * its first.
   */
  void name(int group, String name) {
    names.merge(group, name, (first, _) -> first.isEmpty() ? name : first);
    alias(name, group);
  }

  /** Lets a name select a group, without being that group's own. */
  void alias(String name, int group) {
    if (!name.isEmpty()) {
      sets.computeIfAbsent(name, _ -> new TreeSet<>()).add(group);
    }
  }

  /**
   * Numbers a group for which the file has only a name, above all that were named and at least so
   * high.
   */
  int invent(String name, int least) {
    int group = names.isEmpty() ? least : Math.max(least, names.lastKey() + 1);
    invented.add(group);
    name(group, name);
    return group;
  }

  /** Whether the file itself gives a group its number. */
  boolean isNumbered(int group) {
    return !invented.contains(group);
  }

  Map<Integer, String> names() {
    return Collections.unmodifiableMap(names);
  }

  /** The groups that each name selects. */
  Map<String, Set<Integer>> sets() {
    return Collections.unmodifiableMap(sets);
  }

  /** The label of a cell that has both of these. */
  int join(int one, int other) {
    if (one == 0 || other == 0 || one == other) {
      return one == 0 ? other : one;
    }
    List<Integer> union =
        Stream.concat(members(one).stream(), members(other).stream()).distinct().sorted().toList();
    return labels.computeIfAbsent(
        union,
        _ -> {
          unions.add(union);
          return -unions.size();
        });
  }

  /** The groups of a label, in ascending order. */
  List<Integer> members(int label) {
    return label < 0 ? unions.get(-label - 1) : label == 0 ? List.of() : List.of(label);
  }

  /** The lowest group of a label, or 0. */
  int lowest(int label) {
    return label < 0 ? members(label).getFirst() : label;
  }
}
