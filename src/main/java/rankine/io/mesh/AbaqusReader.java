package rankine.io.mesh;

import static rankine.io.mesh.AbaqusSyntax.bare;
import static rankine.io.mesh.AbaqusSyntax.fields;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.cursors.LongIntCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import rankine.io.format.CellKind;
import rankine.io.mesh.AbaqusSets.Kind;
import rankine.io.mesh.AbaqusSyntax.Keyword;
import rankine.linalg.SmallMatrices;

/**
 * Reads the mesh of an Abaqus input file, flat or as an assembly. A part's lines are read once for
 * each of its instances. Keywords that do not shape the mesh are passed over.
 */
final class AbaqusReader {

  /** The keywords that make or move nodes and elements that the file does not list. */
  private static final Set<String> GENERATORS =
      Set.of("INCLUDE", "IMPORT", "NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY");

  /** A few lines can ask for any number of copies and members, and every rank stores them. */
  private static final long MOST_REPEATS = 8L * InlineMeshReader.MAX_ZONES;

  private final Lines lines;
  private final AbaqusSyntax syntax;
  private final ParsedMesh mesh;
  private final AbaqusSets sets;

  /** A node gets its point when it is first named, and has NaN there until it is defined. */
  private final DoubleArrayList points = new DoubleArrayList();

  /** By name in upper case: where a part's lines begin. */
  private final Map<String, Integer> parts = new LinkedHashMap<>();

  /**
   * The names of the instances by their numbers, after that of the model itself, which is empty.
   */
  private final List<String> instances = new ArrayList<>(List.of(""));

  private final Map<String, Integer> instanceNumbers = new HashMap<>();
  private int instance;
  private long repeats;

  AbaqusReader(Lines lines) {
    this.lines = lines;
    syntax = new AbaqusSyntax(lines);
    mesh = lines.newMesh("Abaqus");
    mesh.allowsStrays = true;
    sets = new AbaqusSets(mesh);
  }

  /** Whether a file is of this format, and not LS-DYNA's. */
  static boolean begins(Lines lines) {
    return lines.line().matches("(?is)\\*\\s*+(?!keyword)[a-z].*");
  }

  ParsedMesh read() {
    readUntil("");
    if (instances.size() == 1) {
      parts.forEach(
          (name, start) -> {
            enter(name);
            lines.seek(start);
            readUntil("ENDPART");
          });
    }
    for (LongIntCursor node : sets.pointOfNode) {
      if (Double.isNaN(points.get(3 * node.value))) {
        throw mesh.error(
            "node " + (int) node.key + " is out of range: no *Node lists it. Correct the number.");
      }
    }
    mesh.setPoints(points.toArray(), 3);
    mesh.checkNumbers(points.size() / 3, 0);
    sets.apply(instances.size() > 2);
    return mesh;
  }

  /** Reads up to a keyword, or with an empty one to the end of the file. */
  private void readUntil(String end) {
    while (!(end.isEmpty() && lines.line().isEmpty())) {
      int place = lines.offset();
      Keyword keyword = syntax.keyword(end);
      if (keyword.word().equals(end) && !end.isEmpty()) {
        return;
      }
      refuseUnlisted(keyword, place);
      switch (keyword.word()) {
        case "NODE" -> nodes(keyword);
        case "ELEMENT" -> elements(keyword, place);
        case "NSET" -> set(keyword, Kind.NODES, "NSET");
        case "ELSET" -> set(keyword, Kind.ELEMENTS, "ELSET");
        case "SURFACE" -> surface(keyword);
        case "PART", "INSTANCE" -> block(keyword, place);
        default -> syntax.skipData();
      }
    }
  }

  private void refuseUnlisted(Keyword keyword, int place) {
    boolean listsMesh = keyword.word().matches("NODE|ELEMENT|NSET|ELSET");
    if (GENERATORS.contains(keyword.word())
        || (keyword.word().equals("SYSTEM") && syntax.hasData())
        || (listsMesh && (keyword.has("INPUT") || !keyword.get("SYSTEM").matches("[Rr]?")))) {
      throw mesh.error(
          place,
          "*%s%s is not supported. Give one file that lists all nodes, in x, y and z, and all elements.",
          keyword.word(),
          listsMesh ? " with INPUT or SYSTEM" : "");
    }
  }

  private void repeat(long count) {
    repeats += count;
    if (repeats > MOST_REPEATS + 16L * lines.size) {
      throw lines.error(
          "its instances and sets are too large for a file of this size. Correct the numbers, or write a flat file.");
    }
  }

  private void block(Keyword keyword, int place) {
    if (instance != 0) {
      throw mesh.error(
          place, "a part or an instance lies inside another. Add the missing *End line.");
    }
    if (keyword.word().equals("INSTANCE")) {
      instance(keyword, place);
      return;
    }
    parts.put(keyword.get("NAME").toUpperCase(Locale.ROOT), lines.offset());
    do {
      syntax.skipData();
    } while (!syntax.keyword("ENDPART").word().equals("ENDPART"));
  }

  private void enter(String name) {
    instance = instances.size();
    instances.add(name);
    instanceNumbers.put(name.toUpperCase(Locale.ROOT), instance);
  }

  private void instance(Keyword keyword, int place) {
    Integer start = parts.get(keyword.get("PART").toUpperCase(Locale.ROOT));
    if (start == null) {
      throw mesh.error(
          place,
          "no *Part before this line is named '%s'. Correct the name.",
          Tokens.shown(keyword.get("PART")));
    }
    List<double[]> motion = new ArrayList<>();
    syntax.data(fields -> motion.add(reals(fields, 0, 7)));
    int own = lines.offset();
    int first = points.size();
    int before = sets.elements.size();
    enter(keyword.get("NAME"));
    lines.seek(start);
    readUntil("ENDPART");
    repeat(
        points.size()
            - first
            + 4L * (sets.elements.size() - before)
            + (lines.offset() - start) / 16);
    lines.seek(own);
    readUntil("ENDINSTANCE");
    instance = 0;
    for (int at = first; at < points.size(); at += 3) {
      System.arraycopy(
          moved(Arrays.copyOfRange(points.buffer, at, at + 3), motion), 0, points.buffer, at, 3);
    }
  }

  /**
   * An instance is shifted, and then turned by so many degrees about the axis through two points.
   */
  private static double[] moved(double[] point, List<double[]> motion) {
    double[] shifted =
        motion.isEmpty()
            ? point
            : SmallMatrices.plus(point, 1, Arrays.copyOf(motion.getFirst(), 3));
    if (motion.size() < 2) {
      return shifted;
    }
    double[] origin = Arrays.copyOf(motion.get(1), 3);
    double[] axis =
        SmallMatrices.unit(SmallMatrices.plus(Arrays.copyOfRange(motion.get(1), 3, 6), -1, origin));
    double[] arm = SmallMatrices.plus(shifted, -1, origin);
    double angle = Math.toRadians(motion.get(1)[6]);
    double along = SmallMatrices.dot(axis, arm) * (1 - Math.cos(angle));
    // Rodrigues's formula.
    double[] turned =
        SmallMatrices.plus(SmallMatrices.plus(origin, Math.cos(angle), arm), along, axis);
    return SmallMatrices.plus(turned, Math.sin(angle), SmallMatrices.cross(axis, arm));
  }

  /** So many numbers from a field on, of which an empty or a missing one is 0. */
  private double[] reals(List<String> fields, int first, int count) {
    double[] values = new double[count];
    for (int k = first; k < Math.min(fields.size(), first + count); k++) {
      values[k - first] = fields.get(k).isEmpty() ? 0 : lines.real("a coordinate", fields.get(k));
    }
    return values;
  }

  private long key(String what, String field) {
    return AbaqusSets.key(instance, lines.whole(what, field));
  }

  private int point(long key) {
    if (sets.pointOfNode.putIfAbsent(key, points.size() / 3)) {
      points.add(Double.NaN, 0, 0);
    }
    return sets.pointOfNode.get(key);
  }

  private void nodes(Keyword keyword) {
    LongArrayList keys = new LongArrayList();
    syntax.data(
        fields -> {
          long key = key("a node number", fields.getFirst());
          int at = 3 * point(key);
          if (!Double.isNaN(points.get(at))) {
            throw lines.error(
                "node " + (int) key + " is defined twice. Give each node its own number.");
          }
          System.arraycopy(reals(fields, 1, 3), 0, points.buffer, at, 3);
          keys.add(key);
        });
    gather(Kind.NODES, keyword.get("NSET"), keyword.has("INTERNAL"), keys);
  }

  private void elements(Keyword keyword, int place) {
    Optional<CellKind> kind =
        AbaqusTypes.kind(bare(keyword.get("TYPE")), why -> mesh.error(place, why));
    LongArrayList keys = new LongArrayList();
    for (; syntax.hasData(); lines.advance()) {
      kind.ifPresent(known -> keys.add(element(known)));
    }
    gather(Kind.ELEMENTS, keyword.get("ELSET"), keyword.has("INTERNAL"), keys);
  }

  /** Reads an element, whose nodes may go on over several lines, and returns its key. */
  private long element(CellKind kind) {
    int place = lines.offset();
    int[] nodes = new int[kind.layout().length];
    List<String> fields = fields(lines.line());
    while (fields.size() <= nodes.length) {
      if (!lines.line().endsWith(",") && nodes.length < 15) {
        throw lines.unexpected("an element's number and " + nodes.length + " nodes", lines.line());
      }
      lines.advance();
      fields.addAll(fields(lines.line()));
    }
    long key = key("an element number", fields.getFirst());
    Arrays.setAll(nodes, k -> point(key("a node number", fields.get(k + 1))));
    Cells cells = mesh.cells(kind.shape(), kind.order());
    if (!sets.elements.putIfAbsent(key, new AbaqusSets.Element(cells, cells.count()))) {
      throw lines.error(
          "element " + (int) key + " is defined twice. Give each element its own number.");
    }
    cells.add(0, place, kind.layout(), nodes);
    return key;
  }

  private void gather(Kind kind, String name, boolean hidden, LongArrayList keys) {
    if (!name.isEmpty()) {
      sets.open(kind, instances.get(instance), name, hidden)
          .members()
          .add(new AbaqusSets.Members(keys.toArray(), "", 0));
    }
  }

  private void set(Keyword keyword, Kind kind, String parameter) {
    int owner = keyword.has("INSTANCE") ? instanceNumber(keyword.get("INSTANCE")) : instance;
    LongArrayList keys = new LongArrayList();
    syntax.data(
        fields -> {
          if (keyword.has("GENERATE")) {
            keys.add(range(owner, fields));
          } else {
            fields.stream()
                .filter(field -> !field.isEmpty())
                .forEach(field -> keys.add(members(kind, owner, field)));
          }
        });

    gather(kind, keyword.get(parameter), keyword.has("INTERNAL"), keys);
  }

  private long[] range(int owner, List<String> fields) {
    int first = lines.whole("a first number", fields.getFirst());
    int last = lines.whole("a last number", fields.size() > 1 ? fields.get(1) : "");
    int step = fields.size() > 2 ? Math.max(1, lines.whole("an increment", fields.get(2))) : 1;
    long count = last < first ? 0 : (long) (last - first) / step + 1;
    repeat(count);
    return LongStream.range(0, count).map(k -> AbaqusSets.key(owner, first) + k * step).toArray();
  }

  private int instanceNumber(String name) {
    Integer number = instanceNumbers.get(name.toUpperCase(Locale.ROOT));
    if (number == null) {
      throw lines.error(
          "no *Instance before this line is named '" + Tokens.shown(name) + "'. Correct the name.");
    }
    return number;
  }

  /**
   * The keys that a field stands for: a number, a set's name, or either after an instance's and a
   * dot.
   */
  private long[] members(Kind kind, int owner, String field) {
    if (!Double.isNaN(Lines.parse(field))) {
      return new long[] {AbaqusSets.key(owner, lines.whole("a number", field))};
    }
    Optional<AbaqusSets.NamedSet> set = sets.find(kind, instances.get(owner), field);
    if (set.isPresent()) {
      set.get().members().forEach(members -> repeat(members.keys().length));
      return set.get().keys().toArray();
    }
    int dot = field.indexOf('.');
    if (dot < 0 || owner != 0) {
      throw lines.error(
          "no set before this line is named '" + Tokens.shown(field) + "'. Correct the name.");
    }
    return members(kind, instanceNumber(field.substring(0, dot)), field.substring(dot + 1));
  }

  /** Analytical surfaces and combinations of others are passed over. */
  private void surface(Keyword keyword) {
    String type =
        keyword.has("COMBINE") || keyword.has("CROP") ? "OTHER" : bare(keyword.get("TYPE"));
    boolean ofNodes = type.equals("NODE");
    if (!ofNodes && !type.matches("(ELEMENT)?")) {
      syntax.skipData();
      return;
    }
    Kind kind = ofNodes ? Kind.NODES : Kind.SURFACE;
    AbaqusSets.NamedSet surface =
        sets.open(kind, instances.get(instance), keyword.get("NAME"), keyword.has("INTERNAL"));
    syntax.data(
        fields -> {
          long[] keys =
              fields.getFirst().isEmpty()
                  ? sets.elements.keys().toArray()
                  : members(ofNodes ? Kind.NODES : Kind.ELEMENTS, instance, fields.getFirst());
          String face = fields.size() > 1 ? bare(fields.get(1)) : "";
          surface.members().add(new AbaqusSets.Members(keys, face, lines.offset()));
        });
  }
}
