package rankine.io.cases;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongToIntFunction;
import rankine.io.mesh.MeshFile;
import rankine.mesh.BoxMesh;

/**
 * The parts of a mesh that a case can name.
 *
 * @param zones the name of each zone attribute, or an empty one
 * @param boundaries the same for the boundary's tags
 */
record CaseTags(
    Map<Integer, String> zones, LongToIntFunction attribute, Map<Integer, String> boundaries) {
  /** The tag of the boundary faces that have none in their file. */
  static final int UNTAGGED = 999_999;

  static CaseTags of(BoxMesh box) {
    Map<Integer, String> sides = new TreeMap<>();
    for (int face = 0; face < 2 * box.dimension(); face++) {
      sides.put(face + 1, "xyz".charAt(face / 2) + (face % 2 == 0 ? "_low" : "_high"));
    }
    return new CaseTags(Map.of(1, ""), _ -> 1, sides);
  }

  static CaseTags of(MeshFile file) {
    Map<Integer, String> zones = new TreeMap<>();
    for (int zone = 0; zone < file.mesh().zoneCount(); zone++) {
      zones.computeIfAbsent(
          file.zoneAttribute(zone), tag -> file.zoneNames().getOrDefault(tag, ""));
    }
    Map<Integer, String> boundaries = new TreeMap<>();
    file.boundaryTags()
        .forEach(
            tag ->
                boundaries.put(
                    tag.tag() == 0 ? UNTAGGED : tag.tag(),
                    tag.tag() == 0 ? "untagged" : tag.name()));
    return new CaseTags(zones, zone -> file.zoneAttribute((int) zone), boundaries);
  }

  static String label(Map.Entry<Integer, String> part) {
    return part.getValue().isEmpty() ? part.getKey().toString() : part.getValue();
  }

  /** The tags that a number, a name or a list of them stands for. */
  static Set<Integer> resolve(CaseValue list, Map<Integer, String> parts, String noun) {
    if (list.items().isEmpty()) {
      throw list.error("is empty. Name a " + noun + ", or drop the key.");
    }
    Set<Integer> tags = new TreeSet<>();
    for (CaseValue item : list.items()) {
      String typed = item.value() instanceof String ? item.text() : Long.toString(item.whole());
      boolean byName = item.value() instanceof String && parts.containsValue(typed);
      List<Integer> found =
          parts.entrySet().stream()
              .filter(
                  part ->
                      !typed.isEmpty()
                          && typed.equals(byName ? part.getValue() : part.getKey().toString()))
              .map(Map.Entry::getKey)
              .toList();
      if (found.isEmpty()) {
        throw item.error(
            "names the "
                + noun
                + " '"
                + typed
                + "', which the mesh does not have. "
                + CaseKeys.suggestion(
                    typed, parts.entrySet().stream().map(CaseTags::label).toList()));
      }
      tags.addAll(found);
    }
    return tags;
  }
}
