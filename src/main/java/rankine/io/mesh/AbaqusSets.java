package rankine.io.mesh;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/**
 * The elements, nodes, sets and surfaces of an Abaqus file, which become a mesh's groups.
 *
 * <p>Each instance numbers its own nodes and elements, so a <em>key</em> holds both numbers.
 */
final class AbaqusSets {
  /** What a set holds. */
  enum Kind {
    ELEMENTS,
    SURFACE,
    NODES
  }

  /** An element, as the mesh stores it. */
  record Element(Cells cells, int cell) {}

  /**
   * Some members of a set; for a surface, with the name of their face and the place of their line.
   */
  record Members(long[] keys, String face, int place) {}

  /** A set, under the name that it has in its instance. One that is hidden serves only others. */
  record NamedSet(Kind kind, String instance, String name, boolean hidden, List<Members> members) {
    LongStream keys() {
      return members.stream().flatMapToLong(some -> Arrays.stream(some.keys()));
    }
  }

  final LongObjectHashMap<Element> elements = new LongObjectHashMap<>();
  final LongIntHashMap pointOfNode = new LongIntHashMap();
  private final Map<String, NamedSet> sets = new LinkedHashMap<>();
  private final ParsedMesh mesh;

  AbaqusSets(ParsedMesh mesh) {
    this.mesh = mesh;
  }

  static long key(int instance, int number) {
    return ((long) instance << Integer.SIZE) | number;
  }

  /** Abaqus ignores the case of names. */
  private static String id(Kind kind, String instance, String name) {
    return (kind + " " + qualified(instance, name)).toUpperCase(Locale.ROOT);
  }

  private static String qualified(String instance, String name) {
    return instance.isEmpty() ? name : instance + "." + name;
  }

  /** The set of that name, which is created if it is new. */
  NamedSet open(Kind kind, String instance, String name, boolean hidden) {
    return sets.computeIfAbsent(
        id(kind, instance, name),
        _ -> new NamedSet(kind, instance, name, hidden, new ArrayList<>()));
  }

  Optional<NamedSet> find(Kind kind, String instance, String name) {
    return Optional.ofNullable(sets.get(id(kind, instance, name)));
  }

  /**
   * Gives the mesh its groups. With several instances, their sets go by names such as Instance.Set
   * too.
   */
  void apply(boolean qualifies) {
    int dimension = mesh.dimension();
    for (Kind kind : Kind.values()) {
      // A set of nodes only approximates the faces between them, so it yields its name.
      Set<String> taken =
          kind == Kind.NODES ? Set.copyOf(mesh.groups(dimension - 1).sets().keySet()) : Set.of();
      for (NamedSet set : sets.values()) {
        if (set.kind() == kind
            && !set.hidden()
            && !holdsAllNodes(set)
            && !taken.contains(set.name())) {
          apply(set, dimension, qualifies);
        }
      }
    }
    int rest = 0;
    for (Cells zones : mesh.zones()) {
      for (int zone = 0; zone < zones.count(); zone++) {
        if (zones.attribute(zone) == 0) {
          rest = rest == 0 ? mesh.groups(dimension).invent("", 1) : rest;
          zones.setAttribute(zone, rest);
        }
      }
    }
  }

  /** Such a set, like Cubit's ALLNODES, names no boundary. */
  private boolean holdsAllNodes(NamedSet set) {
    return set.kind() == Kind.NODES && set.keys().distinct().count() >= pointOfNode.size();
  }

  private void apply(NamedSet set, int zoneDimension, boolean qualifies) {
    Map<Integer, Integer> groups = new HashMap<>();
    IntUnaryOperator group =
        dimension -> groups.computeIfAbsent(dimension, _ -> invent(set, dimension, qualifies));
    for (Members members : set.members()) {
      for (long key : members.keys()) {
        if (set.kind() == Kind.NODES) {
          addPoint(group.applyAsInt(zoneDimension - 1), pointOfNode.getOrDefault(key, -1));
        } else if (elements.containsKey(key)) {
          add(elements.get(key), members, set.kind(), zoneDimension, group);
        } else if (set.kind() == Kind.SURFACE) {
          throw mesh.error(
              members.place(),
              "element %s is out of range: no *Element lists it. Correct the number.",
              (int) key);
        }
      }
    }
  }

  private int invent(NamedSet set, int dimension, boolean qualifies) {
    Groups all = mesh.groups(dimension);
    String whole = qualified(set.instance(), set.name());
    int least = dimension == mesh.dimension() ? 1 : Groups.FIRST_FREE_TAG;
    int number = all.invent(qualifies ? whole : set.name(), least);
    List.of(whole, set.name()).forEach(name -> all.alias(name, number));
    return number;
  }

  private void addPoint(int group, int point) {
    if (point >= 0) {
      mesh.pointSets.computeIfAbsent(group, _ -> new BitSet()).set(point);
    }
  }

  private void add(
      Element element, Members members, Kind kind, int zoneDimension, IntUnaryOperator group) {
    Cells cells = element.cells();
    int dimension = cells.shape.dimension();
    String face = members.face();
    if (kind == Kind.ELEMENTS || dimension < zoneDimension) {
      mesh.addToGroup(cells, element.cell(), group.applyAsInt(dimension));
    } else if (face.isEmpty() || face.equals("EDGE")) {
      // With no face named, the surface is the element's free faces.
      for (int vertex : cells.shape.allVertices()) {
        addPoint(group.applyAsInt(dimension - 1), cells.vertex(element.cell(), vertex));
      }
    } else if (!face.matches("SPOS|SNEG")) {
      int[][] faces = AbaqusTypes.faces(cells.shape);
      if (!face.matches("[SE][1-" + faces.length + "]")) {
        throw mesh.error(
            members.place(),
            "%s have no face '%s'. Give S1 to S%d.",
            cells.shape.plural(),
            Tokens.shown(face),
            faces.length);
      }
      mesh.addFace(
          cells, element.cell(), faces[face.charAt(1) - '1'], group.applyAsInt(dimension - 1));
    }
  }
}
