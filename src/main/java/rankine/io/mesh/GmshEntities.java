package rankine.io.mesh;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rankine.io.mesh.GmshNumbers.Version;

/** The points, curves, surfaces and volumes to which Gmsh's format 4 ties its elements. */
final class GmshEntities {
  private final GmshNumbers numbers;
  private final ParsedMesh mesh;

  /** The label of each entity's physical groups, by its dimension and number. */
  private final Map<List<Integer>, Integer> groups = new HashMap<>();

  /** The parts that have entities in this file, not counting where they meet other parts. */
  private final Set<Integer> parts = new HashSet<>();

  GmshEntities(GmshNumbers numbers, ParsedMesh mesh) {
    this.mesh = mesh;
    this.numbers = numbers;
  }

  /** A group's sign tells only which way its entity faces. */
  static int unsigned(int group) {
    return (int) Math.min(Math.abs((long) group), Integer.MAX_VALUE);
  }

  int group(int dimension, int entity) {
    return groups.getOrDefault(List.of(dimension, entity), 0);
  }

  /** Reads $Entities, or $PartitionedEntities, each of which is a piece of one of those. */
  void read(boolean partitioned) {
    numbers.beginData();
    long partCount = partitioned ? numbers.size("a number of parts") : 1;
    if (partitioned) {
      for (int left = 2 * numbers.count("ghost entities", 2); left > 0; left--) {
        numbers.integer("a ghost entity or its part");
      }
    }
    int[] counts = new int[4];
    Arrays.setAll(counts, _ -> numbers.count("entities", 5));
    for (int dimension = 0; dimension < counts.length; dimension++) {
      for (int k = 0; k < counts[dimension]; k++) {
        int entity = numbers.integer("an entity's number");
        // A cut between parts may inherit the group of what it cuts, and is no boundary.
        boolean cut = partitioned && isCut(dimension);
        numbers.skipReals(dimension == 0 && numbers.version() == Version.V41 ? 3 : 6);
        int group =
            Arrays.stream(integers("physical groups"))
                .map(GmshEntities::unsigned)
                .reduce(0, mesh.groups(dimension)::join);
        groups.put(List.of(dimension, entity), cut ? 0 : group);
        if (dimension > 0) {
          integers("bounding entities");
        }
      }
    }
    if (partCount > 1 && parts.size() == 1) {
      throw numbers
          .tokens()
          .error(
              "one part of a partitioned mesh is not supported. Save all parts in one file (Mesh.PartitionSplitMeshFiles = 0).");
    }
  }

  /** Reads what a piece was taken from, and the parts that it lies in. */
  private boolean isCut(int dimension) {
    boolean cut = numbers.integer("a parent's dimension") != dimension;
    numbers.integer("a parent's number");
    int[] own = integers("parts");
    if (own.length == 1) {
      parts.add(own[0]);
    }
    return cut;
  }

  private int[] integers(String items) {
    int[] values = new int[numbers.count(items, 1)];
    Arrays.setAll(values, _ -> numbers.integer("one of the " + items));
    return values;
  }
}
