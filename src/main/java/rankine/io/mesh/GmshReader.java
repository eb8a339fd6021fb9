package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rankine.io.cell.CellKind;
import rankine.io.cell.GmshTypes;

/** Reads Gmsh's formats 2.2 and 4.1. Physical groups become attributes and boundary tags. */
final class GmshReader {
  private final Tokens tokens;
  private final boolean version4;
  private final GmshNumbers numbers;
  private final ParsedMesh mesh;
  private final DoubleArrayList points = new DoubleArrayList();
  private final LongIntHashMap pointOfNode = new LongIntHashMap();
  private final Map<Integer, CellKind> kinds = new HashMap<>();

  /** The physical groups of each entity, by its dimension and number. */
  private final Map<List<Integer>, int[]> groupsOfEntity = new HashMap<>();

  private int[] previousNodes = {};

  private GmshReader(Tokens tokens) {
    this.tokens = tokens;
    String version = tokens.next("a version");
    version4 = version.equals("4.1");
    if (!version4 && !version.matches("2(\\.[012])?")) {
      throw tokens.error(
          "Gmsh format '"
              + Tokens.shown(version)
              + "' is not supported. Save the mesh with -format msh41 or msh22.");
    }
    numbers = new GmshNumbers(tokens, version4);
    tokens.expect("$EndMeshFormat");
    mesh =
        new ParsedMesh(
            tokens.file(), "Gmsh " + version + (numbers.binary() ? ", binary" : ""), tokens::place);
    mesh.allowStrays();
  }

  /** Reads what follows the word $MeshFormat. */
  static ParsedMesh read(Tokens tokens) {
    return new GmshReader(tokens).read();
  }

  private ParsedMesh read() {
    while (tokens.hasNext()) {
      String section = tokens.next("a section");
      if (!section.startsWith("$")) {
        throw tokens.unexpected("a section, such as $Nodes", section);
      }
      String end = "$End" + section.substring(1);
      if (readSection(section)) {
        tokens.expect(end);
      } else {
        tokens.skipPast(end);
      }
    }
    mesh.setPoints(points.toArray(), 3);
    mesh.checkNumbers(points.size() / 3, 0);
    return mesh;
  }

  /** False if the section is of no use here. */
  private boolean readSection(String section) {
    switch (section) {
      case "$PhysicalNames" -> names();
      case "$Entities" -> entities();
      case "$Nodes" -> {
        if (version4) {
          nodeBlocks();
        } else {
          nodeList();
        }
      }
      case "$Elements" -> {
        if (version4) {
          elementBlocks();
        } else {
          elementList();
        }
      }
      case "$Periodic" -> refusePeriodic();
      case "$PartitionedEntities" ->
          throw tokens.error(
              "partitioned Gmsh files are not supported. Save the mesh without partitions.");
      default -> {
        return false;
      }
    }
    return true;
  }

  private void refusePeriodic() {
    if (version4) {
      numbers.beginData();
    }
    if ((version4 ? numbers.count("periodic links", 1) : tokens.nextCount("periodic links", 0, 1))
        > 0) {
      throw tokens.error(
          "periodic meshes are not supported. To have walls there, remove the $Periodic section.");
    }
  }

  private void names() {
    for (int left = tokens.nextCount("physical names", 0, 3); left > 0; left--) {
      int dimension = tokens.nextInt("a dimension", 0, 3);
      int group = tokens.nextInt("a physical group", -Integer.MAX_VALUE, Integer.MAX_VALUE);
      mesh.names(dimension).put(Math.abs(group), tokens.nextQuoted("a name"));
    }
  }

  private void entities() {
    numbers.beginData();
    int[] counts = new int[4];
    Arrays.setAll(counts, _ -> numbers.count("entities", 5));
    for (int dimension = 0; dimension < counts.length; dimension++) {
      for (int k = 0; k < counts[dimension]; k++) {
        int entity = numbers.integer("an entity's number");
        numbers.skipReals(dimension == 0 ? 3 : 6);
        groupsOfEntity.put(List.of(dimension, entity), integers("physical groups"));
        if (dimension > 0) {
          integers("bounding entities");
        }
      }
    }
  }

  private int[] integers(String items) {
    int[] values = new int[numbers.count(items, 1)];
    Arrays.setAll(values, _ -> numbers.integer("one of the " + items));
    return values;
  }

  private void nodeNumber() {
    long node = numbers.size("a node number");
    if (!pointOfNode.putIfAbsent(node, pointOfNode.size())) {
      throw tokens.error("node " + node + " is defined twice. Give each node its own number.");
    }
  }

  private void position() {
    for (int axis = 0; axis < 3; axis++) {
      points.add(numbers.coordinate());
    }
  }

  private void nodeList() {
    int count = tokens.nextCount("nodes", 0, 4);
    numbers.beginData();
    for (int k = 0; k < count; k++) {
      nodeNumber();
      position();
    }
  }

  /** Reads the heading of a section of blocks, and returns their number. */
  private int blocks(String items) {
    numbers.beginData();
    int blocks = numbers.count("blocks", 4);
    numbers.count(items, 2);
    numbers.size("the lowest number");
    numbers.size("the highest number");
    return blocks;
  }

  private int entityDimension() {
    return (int) tokens.within("a dimension", numbers.integer("a dimension"), 0, 3);
  }

  private void nodeBlocks() {
    for (int left = blocks("nodes"); left > 0; left--) {
      int dimension = entityDimension();
      numbers.integer("an entity's number");
      boolean parametric = numbers.integer("0 or 1, for parametric nodes") != 0;
      int count = numbers.count("nodes", 4);
      for (int k = 0; k < count; k++) {
        nodeNumber();
      }
      for (int k = 0; k < count; k++) {
        position();
        numbers.skipReals(parametric ? dimension : 0);
      }
    }
  }

  private CellKind kind() {
    return kinds.computeIfAbsent(
        numbers.integer("an element type"), type -> GmshTypes.kind(type, tokens::error));
  }

  private void elementBlocks() {
    for (int left = blocks("elements"); left > 0; left--) {
      int dimension = entityDimension();
      int[] groups =
          groupsOfEntity.getOrDefault(
              List.of(dimension, numbers.integer("an entity's number")), new int[0]);
      CellKind kind = kind();
      int group = Arrays.stream(groups).map(GmshReader::unsigned).min().orElse(0);
      for (int k = numbers.count("elements", 1 + kind.layout().length); k > 0; k--) {
        numbers.size("an element number");
        element(kind, group);
      }
    }
  }

  /** A group's sign tells only which way its entity faces. */
  private static int unsigned(int group) {
    return (int) Math.min(Math.abs((long) group), Integer.MAX_VALUE);
  }

  private void elementList() {
    int left = tokens.nextCount("elements", 0, 4);
    numbers.beginData();
    while (left > 0) {
      // In binary, elements come in runs that share a type and a number of tags.
      if (!numbers.binary()) {
        numbers.size("an element number");
      }
      CellKind kind = kind();
      int run =
          numbers.binary()
              ? (int)
                  tokens.within(
                      "a number of elements", numbers.integer("a number of elements"), 1, left)
              : 1;
      int tags = numbers.count("tags", 1);
      for (int k = 0; k < run; k++) {
        if (numbers.binary()) {
          numbers.size("an element number");
        }
        int group = tags > 0 ? unsigned(numbers.integer("a physical group")) : 0;
        for (int tag = 1; tag < tags; tag++) {
          numbers.integer("a tag");
        }
        element(kind, group);
      }
      left -= run;
    }
  }

  private void element(CellKind kind, int group) {
    int place = tokens.offset();
    int[] nodes = new int[kind.layout().length];
    for (int k = 0; k < nodes.length; k++) {
      long node = numbers.size("a node number");
      nodes[k] = pointOfNode.getOrDefault(node, -1);
      if (nodes[k] < 0) {
        throw tokens.error(
            "node " + node + " is out of range: $Nodes does not list it. Correct the number.");
      }
    }
    Cells cells = mesh.cells(kind.shape(), kind.order());
    // Format 2.2 repeats an element for each of its groups. The lowest stands, as walls are 1 to 3.
    if (!version4 && cells.count() > 0 && Arrays.equals(nodes, previousNodes)) {
      cells.setAttribute(cells.count() - 1, Math.min(group, cells.attribute(cells.count() - 1)));
    } else {
      cells.add(group, place, kind.layout(), nodes);
    }
    previousNodes = nodes;
  }
}
