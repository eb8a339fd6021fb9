package rankine.hydro.boundary;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.boundary.BoundaryCondition.Constraint;
import rankine.hydro.boundary.WallNode.Contact;
import rankine.hydro.boundary.WallNode.Side;
import rankine.hydro.boundary.conditions.Slip;
import rankine.linalg.SmallMatrices;
import rankine.physics.Symmetry;
import rankine.physics.formula.Profile;

/**
 * The nodes of all walls, and where each side of each finds its normal as the run goes on. A node's
 * velocity is P v + w, with the projector P on the wall and the wall's own normal velocity w.
 */
final class WallNodes {
  /** A wall whose normals differ by less than this angle is flat. */
  private static final double FLAT = 1e-8;

  /** Below this share of the mean, a node's ∫ φ dS counts as nothing. */
  private static final double WEIGHTLESS = 0.05;

  /** The numbers of a contact in a message: its tag, its normal and its push. */
  private static final int TAG = 1;

  /** Where a side's normal comes from. A later one wins where they meet on a smooth wall. */
  enum Source {
    /** It never changes. */
    CONSTANT,
    /** The curved wall as it lay at t = 0, moved by its constant velocity. */
    SURFACE,
    /** The moving mesh, as a formula turns or bends the wall. */
    MESH
  }

  /** This rank's faces of walls. */
  final List<BoundaryFace> walls;

  /** By row; null for one that is on no wall, or is fixed. */
  final @Nullable WallNode[] nodes;

  final BitSet fixed;

  /**
   * By node of a face: the sign of ∫ φ dS, or 0 if that is next to nothing, as at the vertices of a
   * quadratic triangle.
   */
  final double[] signs;

  /** By wall face and node. */
  final Contact[][] contacts;

  private final Faces faces;

  /** The rows that have a node. */
  private final int[] listed;

  /** By side and row: a low bit for each source before its own, so that OR finds the later. */
  private final byte[][] sources;

  /** Collective. */
  WallNodes(Faces faces) {
    this.faces = faces;
    Spaces spaces = faces.spaces();
    walls = faces.where(condition -> condition.constraint() == Constraint.SLIP);
    Rule rule = faces.rule();
    double[] integrals = rule.values().transposed().apply(rule.weights());
    double least = WEIGHTLESS * Arrays.stream(integrals).average().orElseThrow();
    signs =
        Arrays.stream(integrals)
            .map(
                integral ->
                    spaces.isSimplicial() && spaces.dimension() == 3 && Math.abs(integral) < least
                        ? 0
                        : Math.signum(integral))
            .toArray();
    contacts = new Contact[walls.size()][];
    List<ZoneMap> atNodes = spaces.element().face().nodeGradients();
    ZoneMap test = rule.values().transposed();
    faces
        .machine()
        .team()
        .forEach(
            contacts.length,
            face -> contacts[face] = contacts(walls.get(face), rule, test, atNodes));
    fixed = faces.allRowsWhere(condition -> condition.constraint() == Constraint.FIXED);
    nodes = new WallNode[spaces.rows()];
    listed = classify();
    sources = new byte[faces.dimension()][spaces.rows()];
    findSources();
  }

  /** A node's push is ∫ φ n dS, so that a uniform pressure moves nothing. */
  private Contact[] contacts(BoundaryFace face, Rule rule, ZoneMap test, List<ZoneMap> atNodes) {
    double[][] x = face.gather(faces.positions());
    double[][] normals = face.normals(atNodes, x);
    double[][] areas = face.normals(rule.gradients(), x);
    Symmetry symmetry = faces.scenario().symmetry();
    double[] radii =
        symmetry == Symmetry.PLANAR
            ? rule.weights()
            : rule.values().apply(x[symmetry.radialAxis()]);
    double[][] pushes = new double[normals.length][x.length];
    double[] weighted = new double[areas.length];
    for (int c = 0; c < x.length; c++) {
      for (int point = 0; point < areas.length; point++) {
        weighted[point] = rule.weights()[point] * symmetry.weight(radii[point]) * areas[point][c];
      }
      double[] integrals = test.apply(weighted);
      for (int node = 0; node < pushes.length; node++) {
        pushes[node][c] = signs[node] == 0 ? normals[node][c] : signs[node] * integrals[node];
      }
    }
    Contact[] all = new Contact[normals.length];
    BoundaryCondition condition = faces.on(face);
    for (int node = 0; node < all.length; node++) {
      all[node] = new Contact(SmallMatrices.unit(normals[node]), pushes[node], condition);
    }
    return all;
  }

  /**
   * All ranks of a row see the same contacts in the same order, and so find the same bits. Returns
   * the nodes' rows. Collective.
   */
  private int[] classify() {
    List<@Nullable List<Contact>> byRow = new ArrayList<>(Collections.nCopies(nodes.length, null));
    for (int face = 0; face < contacts.length; face++) {
      for (int node = 0; node < contacts[face].length; node++) {
        at(byRow, walls.get(face).rows()[node]).add(contacts[face][node]);
      }
    }
    List<BoundaryCondition> known =
        List.copyOf(new TreeMap<>(faces.scenario().boundaries()).values());
    faces
        .spaces()
        .shared()
        .gather(
            row ->
                Objects.requireNonNullElse(byRow.get(row), List.<Contact>of()).stream()
                    .flatMapToDouble(
                        contact ->
                            Arrays.stream(
                                SmallMatrices.flat(
                                    new double[] {known.indexOf(contact.condition())},
                                    contact.normal(),
                                    contact.push())))
                    .toArray(),
            (row, numbers) -> {
              if (numbers.length > 0) {
                byRow.set(row, unpack(numbers, known));
              }
            });
    double[] outward = new double[faces.dimension()];
    outward[faces.scenario().symmetry().radialAxis()] = -1;
    // A wall that meets the axis at any angle makes a corner with it.
    Contact axis = new Contact(outward, outward, new Slip(0));
    faces.axis().stream().forEach(row -> at(byRow, row).add(axis));
    IntArrayList found = new IntArrayList();
    for (int row = 0; row < nodes.length; row++) {
      if (byRow.get(row) != null && !fixed.get(row)) {
        found.add(row);
      }
    }
    int[] rows = found.toArray();
    faces
        .machine()
        .team()
        .forEach(rows.length, k -> nodes[rows[k]] = WallNode.of(rows[k], at(byRow, rows[k])));
    return rows;
  }

  private static List<Contact> at(List<@Nullable List<Contact>> byRow, int row) {
    List<Contact> own = byRow.get(row);
    if (own == null) {
      own = new ArrayList<>(4);
      byRow.set(row, own);
    }
    return own;
  }

  private List<Contact> unpack(double[] numbers, List<BoundaryCondition> known) {
    int size = faces.dimension();
    List<Contact> all = new ArrayList<>();
    for (int at = TAG; at < numbers.length; at += TAG + 2 * size) {
      all.add(
          new Contact(
              Arrays.copyOfRange(numbers, at, at + size),
              Arrays.copyOfRange(numbers, at + size, at + 2 * size),
              known.get((int) numbers[at - TAG])));
    }
    return all;
  }

  /**
   * A node may slide onto any face of its smooth wall, so a source spreads over all of that.
   * Collective.
   */
  private void findSources() {
    Communicator comm = faces.machine().comm();
    int[] ofFaces = new int[walls.size()];
    List<Source> all = List.of(Source.values());
    faces
        .machine()
        .team()
        .forEach(ofFaces.length, face -> ofFaces[face] = (1 << all.indexOf(ownSource(face))) - 1);
    if (comm.max(Arrays.stream(ofFaces).max().orElse(0)) == 0) {
      return;
    }
    int[][] sides = new int[ofFaces.length][];
    faces.machine().team().forEach(sides.length, face -> sides[face] = sidesOf(face));
    for (boolean changed = true; changed; ) {
      do {
        changed = spread(ofFaces, sides);
      } while (changed);
      Arrays.stream(sources).forEach(faces.spaces().shared()::mergeBits);
      changed = comm.max(spread(ofFaces, sides) ? 1 : 0) > 0;
    }
  }

  /** The side on which a face lies at each of its nodes. */
  private int[] sidesOf(int face) {
    int[] rows = walls.get(face).rows();
    int[] sides = new int[rows.length];
    for (int at = 0; at < rows.length; at++) {
      WallNode node = nodes[rows[at]];
      sides[at] = node == null ? 0 : node.sideOf(contacts[face][at].normal());
    }
    return sides;
  }

  private Source ownSource(int face) {
    List<Profile> velocity = faces.on(walls.get(face)).velocity();
    int uses = velocity.stream().mapToInt(each -> each.formula().uses()).reduce(0, (a, b) -> a | b);
    boolean variesInPlace = (uses & ((1 << faces.dimension()) - 1)) != 0;
    if (faces.dimension() == 1 || (!variesInPlace && isFlat(face))) {
      return Source.CONSTANT;
    }
    return uses == 0 ? Source.SURFACE : Source.MESH;
  }

  private boolean isFlat(int face) {
    for (int at = 0; at < contacts[face].length; at++) {
      WallNode node = nodes[walls.get(face).rows()[at]];
      double[] normal = contacts[face][at].normal();
      double[] held =
          node == null || node.isCorner() ? normal : node.sides().get(node.sideOf(normal)).normal();
      if (SmallMatrices.norm(SmallMatrices.plus(held, -1, contacts[face][0].normal())) > FLAT) {
        return false;
      }
    }
    return true;
  }

  /** One sweep over the faces each way. Returns whether a face or a side has gained. */
  private boolean spread(int[] ofFaces, int[][] sides) {
    boolean changed = false;
    for (int k = 0; k < 2 * ofFaces.length; k++) {
      int face = Math.min(k, 2 * ofFaces.length - 1 - k);
      int[] rows = walls.get(face).rows();
      for (int at = 0; at < rows.length; at++) {
        WallNode node = nodes[rows[at]];
        // A corner passes nothing on, and needs no source unless a piston moves it.
        if (node != null && (!node.isCorner() || node.isDriven())) {
          byte[] ofSide = sources[sides[face][at]];
          int larger = ofFaces[face] | ofSide[rows[at]];
          changed |= ofSide[rows[at]] < larger || (!node.isCorner() && ofFaces[face] < larger);
          ofSide[rows[at]] = (byte) larger;
          ofFaces[face] = node.isCorner() ? ofFaces[face] : larger;
        }
      }
    }
    return changed;
  }

  /** The surface cannot follow a wall whose parts move differently, or by a formula. */
  Source source(WallNode node, int side) {
    Source found = Source.values()[Integer.bitCount(sources[side][node.row()])];
    Side own = node.sides().get(side);
    return found == Source.SURFACE
            && own.isDriven()
            && (own.share(own.contacts().getFirst().condition()) < 1
                || own.contacts().getFirst().condition().velocity().stream()
                    .anyMatch(Profile::varies))
        ? Source.MESH
        : found;
  }

  /** Whether any of its normals changes. */
  boolean turns(WallNode node) {
    for (byte[] side : sources) {
      if (side[node.row()] > 0) {
        return true;
      }
    }
    return false;
  }

  /** The numbers of the faces that have a node that {@link #turns}. */
  int[] turningFaces() {
    BitSet turning = new BitSet();
    for (int face = 0; face < walls.size(); face++) {
      for (int row : walls.get(face).rows()) {
        if (nodes[row] != null && turns(nodes[row])) {
          turning.set(face);
        }
      }
    }
    return turning.stream().toArray();
  }

  /** In the order of their rows. */
  Stream<WallNode> stream() {
    return Arrays.stream(listed).mapToObj(row -> Objects.requireNonNull(nodes[row]));
  }
}
