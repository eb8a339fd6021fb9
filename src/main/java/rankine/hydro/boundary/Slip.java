package rankine.hydro.boundary;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;

/**
 * How the boundary holds each node at t = 0: its velocity is P v + w, with a projector P and the
 * pistons' part w. A node on a smooth wall keeps all directions but the normal, one on an edge
 * keeps the edge's, and one in a corner keeps none.
 */
public final class Slip {
  /** A projector this near to a diagonal one holds components, which costs nothing. */
  private static final double ALONG_AXES = 1e-12;

  /** A wall whose normals differ by less than this angle is flat. */
  private static final double FLAT = 1e-8;

  /** By row: bit c is set if component c is held. */
  public final byte[] held;

  /** w at t = 0, by component and row. */
  public final double[][] pistons;

  /** The nodes of pistons, by rising row. */
  final List<DrivenNode> driven;

  /** The nodes on curved walls at rest, whose P changes as they go, by rising row. */
  public final List<Slider> sliders = new ArrayList<>();

  /**
   * The rows that would leave their piston if they slid: it is curved, or a formula may bend it.
   */
  public final BitSet pinned = new BitSet();

  private final int dimension;
  private final WallContacts contacts;
  private final int[] slidingRows;

  /** By row, the sliders' first. */
  private final Map<Integer, double[][]> projectors = new LinkedHashMap<>();

  /**
   * A node on a wall.
   *
   * @param normals of unit length: one on a smooth wall, two on an edge in 3D, and none in a corner
   */
  record Slider(int row, double[][] normals) {
    /** The side on which a face with this normal lies. */
    int side(double[] normal) {
      return normals.length > 1
              && SmallMatrices.dot(normals[1], normal) > SmallMatrices.dot(normals[0], normal)
          ? 1
          : 0;
    }
  }

  /** Collective. */
  public Slip(
      Communicator comm,
      Spaces spaces,
      Scenario scenario,
      AxisNodes axis,
      BoundaryFormulas formulas,
      double[][] positions) {
    dimension = spaces.dimension();
    held = new byte[spaces.rows()];
    contacts = new WallContacts(spaces, scenario, axis, positions);
    for (int row = 0; row < held.length; row++) {
      held[row] = (byte) (contacts.isFixed(row) ? (1 << dimension) - 1 : 0);
    }
    double[][][] spreads = contacts.spreads(_ -> true);
    Slider[] nodes = classify(spreads);
    double[][][] free =
        Arrays.stream(nodes)
            .map(
                node ->
                    node.normals().length == 0
                        ? new double[dimension][dimension]
                        : projector(node.normals()))
            .toArray(double[][][]::new);
    double[] speeds =
        contacts.fold(
            contact -> contact.piston() != 0 ? 1 : SmallMatrices.norm(contact.wall().velocity()),
            Math::max);
    double[] curved = curved(comm, nodes, free, speeds, positions);
    for (int i = 0; i < nodes.length; i++) {
      if (curved[i] > 0) {
        sliders.add(nodes[i]);
        projectors.put(nodes[i].row(), free[i]);
      }
    }
    slidingRows = sliders.stream().mapToInt(Slider::row).toArray();
    for (int i = 0; i < nodes.length; i++) {
      if (curved[i] == 0) {
        keep(nodes[i].row(), free[i]);
      }
    }
    driven = DrivenNode.all(scenario, contacts, speeds, free, spreads);
    pistons = pistons(positions, formulas);
    pin(free, speeds, positions);
  }

  private Slider[] classify(double[][][] spreads) {
    double[][] means =
        Arrays.stream(contacts.sum(WallContacts.Contact::normal))
            .map(SmallMatrices::unit)
            .toArray(double[][]::new);
    double[][] edges = Arrays.stream(spreads).map(Slip::thinnest).toArray(double[][]::new);
    double[] bent =
        contacts.fold(
            contact ->
                Math.cos(contact.wall().cornerAngle() / 2)
                    - SmallMatrices.dot(contact.normal(), means[contact.place()]),
            Math::max);
    double[] pointed =
        contacts.fold(
            contact ->
                Math.abs(SmallMatrices.dot(contact.normal(), edges[contact.place()]))
                    - Math.sin(contact.wall().cornerAngle() / 2),
            Math::max);
    int[] sides = new int[means.length];
    Arrays.setAll(
        sides,
        i ->
            bent[i] <= 1e-12
                ? 1
                : dimension == 3 && pointed[i] <= 1e-12 && SmallMatrices.norm(edges[i]) > 0
                    ? 2
                    : 0);
    Predicate<WallContacts.Contact> isSecond =
        contact ->
            sides[contact.place()] == 2
                && SmallMatrices.dot(
                        contact.normal(),
                        SmallMatrices.cross(edges[contact.place()], means[contact.place()]))
                    > 0;
    double[][] first =
        contacts.sum(contact -> isSecond.test(contact) ? new double[dimension] : contact.push());
    double[][] second =
        contacts.sum(contact -> isSecond.test(contact) ? contact.push() : new double[dimension]);
    Slider[] nodes = new Slider[sides.length];
    Arrays.setAll(
        nodes,
        i ->
            new Slider(
                contacts.rows[i],
                Stream.of(first[i], second[i])
                    .limit(sides[i])
                    .map(SmallMatrices::unit)
                    .toArray(double[][]::new)));
    return nodes;
  }

  /** The direction most nearly perpendicular to all normals, by inverse iteration; or zero. */
  private static double[] thinnest(double[][] spread) {
    double[][] adjugate = SmallMatrices.adjugate(spread);
    double[] direction =
        Arrays.stream(adjugate).max(Comparator.comparingDouble(SmallMatrices::norm)).orElseThrow();
    if (SmallMatrices.norm(direction) < 1e-9) {
      return new double[spread.length];
    }
    for (int pass = 0; pass < 20; pass++) {
      direction = SmallMatrices.unit(SmallMatrices.times(adjugate, direction));
    }
    return direction;
  }

  /** Onto the directions that are perpendicular to one unit normal, or to two in 3D. */
  static double[][] projector(double[]... normals) {
    if (normals.length == 1) {
      double[] normal = normals[0];
      return SmallMatrices.matrix(
          normal.length, (a, b) -> (a == b ? 1 : 0) - normal[a] * normal[b]);
    }
    double[] edge = SmallMatrices.unit(SmallMatrices.cross(normals));
    return SmallMatrices.matrix(edge.length, (a, b) -> edge[a] * edge[b]);
  }

  /**
   * By place, 1 for a node of a curved face, or of a face from which a node can slide onto one. A
   * piston's nodes keep their first directions. Collective.
   */
  private double[] curved(
      Communicator comm, Slider[] nodes, double[][][] free, double[] speeds, double[][] positions) {
    Map<Integer, List<int[]>> facesAt = new HashMap<>();
    double[] curved = new double[nodes.length];
    for (BoundaryFace face : contacts.faces) {
      int[] places =
          Arrays.stream(face.rows())
              .map(contacts::place)
              .filter(i -> i >= 0 && nodes[i].normals().length > 0 && speeds[i] == 0)
              .toArray();
      boolean bends = bends(face, places, free, positions);
      for (int i : places) {
        curved[i] = bends ? 1 : curved[i];
        if (nodes[i].normals().length == 1) {
          facesAt.computeIfAbsent(i, _ -> new ArrayList<>()).add(places);
        }
      }
    }
    do {
      contacts.merge(curved, Math::max);
    } while (comm.max(spread(curved, facesAt) ? 1 : 0) > 0);
    return curved;
  }

  /** Whether a node at one of these places can move across any of the face's normals. */
  private static boolean bends(
      BoundaryFace face, int[] places, double[][][] free, double[][] positions) {
    if (places.length == 0) {
      return false;
    }
    double[][] points = face.gather(positions);
    return IntStream.range(0, points.length)
        .mapToObj(node -> SmallMatrices.unit(face.normalAt(node, points)))
        .anyMatch(
            normal ->
                Arrays.stream(places)
                    .anyMatch(
                        i -> SmallMatrices.norm(SmallMatrices.times(free[i], normal)) > FLAT));
  }

  /** Collective. */
  private void pin(double[][][] free, double[] speeds, double[][] positions) {
    double[] marks = contacts.fold(contact -> contact.piston() != 0 ? 1 : 0, Math::max);
    for (BoundaryFace face : contacts.faces) {
      int[] places =
          Arrays.stream(face.rows())
              .map(contacts::place)
              .filter(i -> i >= 0 && speeds[i] > 0)
              .toArray();
      if (bends(face, places, free, positions)) {
        Arrays.stream(places).forEach(i -> marks[i] = 1);
      }
    }
    contacts.merge(marks, Math::max);
    IntStream.range(0, marks.length).forEach(i -> pinned.set(contacts.rows[i], marks[i] > 0));
  }

  /** Marks all nodes of the faces at marked nodes, and so on; returns whether any was new. */
  private static boolean spread(double[] marks, Map<Integer, List<int[]>> facesAt) {
    IntArrayList pending =
        IntArrayList.from(IntStream.range(0, marks.length).filter(i -> marks[i] > 0).toArray());
    int before = pending.size();
    for (int next = 0; next < pending.size(); next++) {
      for (int[] face : facesAt.getOrDefault(pending.get(next), List.of())) {
        for (int i : face) {
          if (marks[i] == 0) {
            marks[i] = 1;
            pending.add(i);
          }
        }
      }
    }
    return pending.size() > before;
  }

  static boolean followsAxes(double[][] projector) {
    for (int a = 0; a < projector.length; a++) {
      for (int b = 0; b < a; b++) {
        if (Math.abs(projector[a][b]) > ALONG_AXES) {
          return false;
        }
      }
    }
    return true;
  }

  private void keep(int row, double[][] projector) {
    if (!followsAxes(projector)) {
      projectors.put(row, projector);
      return;
    }
    for (int a = 0; a < dimension; a++) {
      held[row] |= (byte) (projector[a][a] < 0.5 ? 1 << a : 0);
    }
  }

  private double[][] pistons(double[][] positions, BoundaryFormulas formulas) {
    double[][] all = new double[dimension][held.length];
    for (DrivenNode node : driven) {
      double[] x = Arrays.stream(positions).mapToDouble(each -> each[node.row()]).toArray();
      double[] w = node.velocity(x, 0, formulas);
      for (int c = 0; c < dimension; c++) {
        all[c][node.row()] = w[c];
      }
    }
    return all;
  }

  /** v = P v + w, for a v whose held components are zero. */
  public void impose(double[][] velocities) {
    project(velocities, projectorEntries());
    Arrays.setAll(velocities, c -> SmallMatrices.plus(velocities[c], 1, pistons[c]));
  }

  /**
   * v = P v on the {@link #projectedRows}, with these in place of the {@link #projectorEntries}.
   */
  public void project(double[][] velocities, double[] entries) {
    int[] rows = projectedRows();
    for (int i = 0; i < rows.length; i++) {
      int row = rows[i];
      int first = i * dimension * dimension;
      double[] free =
          SmallMatrices.times(
              SmallMatrices.matrix(dimension, (a, b) -> entries[first + a * dimension + b]),
              Arrays.stream(velocities).mapToDouble(component -> component[row]).toArray());
      for (int c = 0; c < dimension; c++) {
        velocities[c][row] = free[c];
      }
    }
  }

  int[] slidingRows() {
    return slidingRows;
  }

  /** A row's place among the sliders, or a negative number. */
  int sliderAt(int row) {
    return Arrays.binarySearch(slidingRows, row);
  }

  /** This rank's faces of walls that have a slider. */
  List<BoundaryFace> slidingFaces() {
    return contacts.faces.stream()
        .filter(face -> Arrays.stream(face.rows()).anyMatch(row -> sliderAt(row) >= 0))
        .toList();
  }

  /** The rows whose P is not diagonal or may cease to be, the sliders first. */
  public int[] projectedRows() {
    return projectors.keySet().stream().mapToInt(Integer::intValue).toArray();
  }

  /** Their projectors, one after another. */
  public double[] projectorEntries() {
    return SmallMatrices.flat(
        projectors.values().stream().map(SmallMatrices::flat).toArray(double[][]::new));
  }
}
