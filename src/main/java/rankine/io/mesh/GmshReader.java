package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import rankine.io.format.CellKind;
import rankine.io.format.GmshTypes;
import rankine.io.mesh.GmshNumbers.Version;

/** Reads Gmsh's formats 2, 4.0 and 4.1. Physical groups become attributes and boundary tags. */
final class GmshReader {
  private static final int AFFINE_ENTRIES = 16;

  private final Tokens tokens;
  private final Version version;
  private final GmshNumbers numbers;
  private final ParsedMesh mesh;
  private final DoubleArrayList points = new DoubleArrayList();
  private final LongIntHashMap pointOfNode = new LongIntHashMap();
  private final Map<Integer, CellKind> kinds = new HashMap<>();
  private final LongArrayList linkedNodes = new LongArrayList();
  private final GmshEntities entities;

  private int[] previousNodes = {};

  /** Starts after the word $MeshFormat. */
  GmshReader(Tokens tokens) {
    this.tokens = tokens;
    String name = tokens.next("a version");
    version =
        switch (name) {
          case "2", "2.0", "2.1", "2.2" -> Version.V2;
          case "4", "4.0" -> Version.V40;
          case "4.1" -> Version.V41;
          default ->
              throw tokens.error(
                  "Gmsh format '%s' is not supported. Save the mesh with -format msh41 or msh22.",
                  Tokens.shown(name));
        };
    numbers = GmshNumbers.read(tokens, version);

    tokens.expect("$EndMeshFormat");
    mesh =
        new ParsedMesh(
            tokens.file,
            "Gmsh " + (name.equals("4") ? "4.0" : name) + (numbers.binary() ? ", binary" : ""),
            tokens::place);
    mesh.allowsStrays = true;
    entities = new GmshEntities(numbers, mesh);
  }

  ParsedMesh read() {
    while (tokens.hasNext()) {
      String section = tokens.next("a section");
      if (!section.startsWith("$")) {
        throw tokens.unexpected("a section, such as $Nodes", section);
      }
      read(section, "$End" + section.substring(1));
    }
    // The links may name nodes of entities that were not saved.
    for (int k = 0; k < linkedNodes.size(); k += 2) {
      int image = pointOfNode.getOrDefault(linkedNodes.get(k), -1);
      int point = pointOfNode.getOrDefault(linkedNodes.get(k + 1), -1);
      if (point >= 0 && image >= 0) {
        mesh.links.add(new ParsedMesh.Link(point, image));
      }
    }
    mesh.setPoints(points.toArray(), 3);
    mesh.checkNumbers(points.size() / 3, 0);
    return mesh;
  }

  /** Reads a section that describes the mesh, and passes over any other. */
  private void read(String section, String end) {
    switch (section) {
      case "$PhysicalNames" -> names();
      case "$Entities" -> entities.read(false);
      case "$PartitionedEntities" -> entities.read(true);
      case "$ParametricNodes" -> nodeList(true);
      case "$Nodes" -> {
        if (version == Version.V2) {
          nodeList(false);
        } else {
          nodeBlocks();
        }
      }
      case "$Elements" -> {
        if (version == Version.V2) {
          elementList();
        } else {
          elementBlocks();
        }
      }
      case "$Periodic" -> periodicLinks();
      default -> {
        tokens.skipPast(end);
        return;
      }
    }
    tokens.expect(end);
  }

  /**
   * Each link has two entities, perhaps the map between them, and their pairs of nodes. Format 2
   * has them as text in any file.
   */
  private void periodicLinks() {
    if (version == Version.V40 && numbers.binary()) {
      throw tokens.error(
          "periodic meshes in the binary format 4.0 are not supported. Save the mesh with -format msh41.");
    }
    GmshNumbers fields = version == Version.V2 ? numbers.asText() : numbers;
    fields.beginData();
    for (int left = fields.count("periodic links", 4); left > 0; left--) {
      fields.integer("a dimension");
      fields.integer("an entity's number");
      fields.integer("an entity's number");
      fields.skipReals(
          version == Version.V41
              ? fields.count("entries of a map", 1)
              : tokens.accept("Affine") ? AFFINE_ENTRIES : 0);
      for (int pairs = fields.count("pairs of nodes", 2); pairs > 0; pairs--) {
        linkedNodes.add(fields.label("a node number"), fields.label("a node number"));
      }
    }
  }

  private void names() {
    for (int left = tokens.nextCount("physical names", 0, 3); left > 0; left--) {
      int dimension = tokens.nextInt("a dimension", 0, 3);
      int group = tokens.nextInt("a physical group", -Integer.MAX_VALUE, Integer.MAX_VALUE);
      mesh.groups(dimension).name(Math.abs(group), tokens.nextQuoted("a name"));
    }
  }

  private void nodeNumber() {
    long node = numbers.label("a node number");
    if (!pointOfNode.putIfAbsent(node, pointOfNode.size())) {
      throw tokens.error("node " + node + " is defined twice. Give each node its own number.");
    }
  }

  private void position() {
    for (int axis = 0; axis < 3; axis++) {
      points.add(numbers.coordinate());
    }
  }

  private void nodeList(boolean parametric) {
    int count = tokens.nextCount("nodes", 0, 4);
    numbers.beginData();
    for (int k = 0; k < count; k++) {
      nodeNumber();
      position();
      if (parametric) {
        int dimension = numbers.integer("a dimension", 0, 3);
        numbers.integer("an entity's number");
        numbers.skipReals(dimension < 3 ? dimension : 0);
      }
    }
  }

  /** Reads the heading of a section of blocks, and returns their number. */
  private int blocks(String items) {
    numbers.beginData();
    int blocks = numbers.count("blocks", 4);
    numbers.count(items, 2);
    if (version == Version.V41) {
      numbers.size("the lowest number");
      numbers.size("the highest number");
    }
    return blocks;
  }

  private record Entity(int dimension, int number) {}

  private Entity blockEntity() {
    if (version == Version.V41) {
      return new Entity(
          numbers.integer("a dimension", 0, 3), numbers.integer("an entity's number"));
    }
    int number = numbers.integer("an entity's number");
    return new Entity(numbers.integer("a dimension", 0, 3), number);
  }

  private void nodeBlocks() {
    for (int left = blocks("nodes"); left > 0; left--) {
      int dimension = blockEntity().dimension();
      boolean parametric = numbers.integer("0 or 1, for parametric nodes") != 0;
      int count = numbers.count("nodes", 4);
      for (int k = 0; version == Version.V41 && k < count; k++) {
        nodeNumber();
      }
      for (int k = 0; k < count; k++) {
        if (version == Version.V40) {
          nodeNumber();
        }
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
      Entity entity = blockEntity();
      int group = entities.group(entity.dimension(), entity.number());
      CellKind kind = kind();
      for (int k = numbers.count("elements", 1 + kind.layout().length); k > 0; k--) {
        numbers.label("an element number");
        element(kind, group);
      }
    }
  }

  private void elementList() {
    int left = tokens.nextCount("elements", 0, 4);
    numbers.beginData();
    while (left > 0) {
      // In binary, elements come in runs that share a type and a number of tags.
      if (!numbers.binary()) {
        numbers.label("an element number");
      }
      CellKind kind = kind();
      int run = numbers.binary() ? numbers.integer("a number of elements", 1, left) : 1;
      int tags = numbers.count("tags", 1);
      for (int k = 0; k < run; k++) {
        if (numbers.binary()) {
          numbers.label("an element number");
        }
        int group = tags > 0 ? GmshEntities.unsigned(numbers.integer("a physical group")) : 0;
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
      long node = numbers.label("a node number");
      nodes[k] = pointOfNode.getOrDefault(node, -1);
      if (nodes[k] < 0) {
        throw tokens.error(
            "node " + node + " is out of range: $Nodes does not list it. Correct the number.");
      }
    }
    Cells cells = mesh.cells(kind.shape(), kind.order());
    // Format 2.2 repeats an element for each of its groups.
    if (version == Version.V2 && cells.count() > 0 && Arrays.equals(nodes, previousNodes)) {
      mesh.addToGroup(cells, cells.count() - 1, group);
    } else {
      cells.add(group, place, kind.layout(), nodes);
    }
    previousNodes = nodes;
  }
}
