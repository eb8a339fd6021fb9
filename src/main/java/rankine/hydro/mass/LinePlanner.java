package rankine.hydro.mass;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.device.kernel.LinePlan;
import rankine.fem.space.Spaces;
import rankine.support.threads.Team;

/**
 * Plans the preconditioner Σ Rᵀ S M̂⁻¹ S R over lattices. M̂ is the Kronecker product of a
 * lattice's {@link LineMass}es, and S = √(diag M_lattice diag M̂) / diag M.
 */
final class LinePlanner {
  private final Spaces spaces;
  private final ZoneMasses masses;
  private final double[] zoneDiagonals;
  private final double[] diagonal;
  private final int dimension;
  private final int degree;
  private final List<List<LinePlan.Lines>> lines;
  private final DoubleArrayList[] factors;

  /** By copy: its row; and diag M_lattice, which then gives way to S. */
  private final int[] rows;

  private final double[] scales;

  /** By orientation: where a zone's nodes, in the lattice's order, lie in a batch. */
  private final AtomicReferenceArray<int @Nullable []> nodePlaces =
      new AtomicReferenceArray<>(1 << 9);

  /** By row; empty if the mesh is not periodic. */
  private final int[] firstImages;

  private int firstCopy;

  private LinePlanner(
      Spaces spaces, ZoneMasses masses, double[] zoneDiagonals, double[] diagonal, int copies) {
    this.spaces = spaces;
    this.masses = masses;
    this.zoneDiagonals = zoneDiagonals;
    this.diagonal = diagonal;
    dimension = spaces.dimension();
    degree = spaces.orders().kinematic();
    lines = Stream.<List<LinePlan.Lines>>generate(ArrayList::new).limit(dimension).toList();
    factors = new DoubleArrayList[dimension];
    Arrays.setAll(factors, _ -> new DoubleArrayList());
    rows = new int[copies];
    scales = new double[copies];
    firstImages =
        spaces.periods().isEmpty()
            ? new int[0]
            : spaces
                .shared()
                .firstImages(IntStream.range(0, spaces.rows()).toArray(), spaces.rows());
  }

  /** The diagonal is that of the whole mesh's matrix, and the stride that of the vectors. */
  static LinePlan plan(
      Spaces spaces,
      List<ZoneLattice> lattices,
      ZoneMasses masses,
      double[] zoneDiagonals,
      double[] diagonal,
      int stride,
      Team team) {
    int degree = spaces.orders().kinematic();
    int[] firsts = new int[lattices.size() + 1];
    for (int k = 0; k < lattices.size(); k++) {
      firsts[k + 1] = firsts[k] + lattices.get(k).nodes(degree);
    }
    LinePlanner planner =
        new LinePlanner(spaces, masses, zoneDiagonals, diagonal, firsts[lattices.size()]);
    team.forEach(lattices.size(), k -> planner.copyNodes(lattices.get(k), firsts[k]));
    lattices.forEach(planner::add);
    return planner.byRow(stride);
  }

  /** Between the copies along each axis, and then their count. */
  private int[] strides(ZoneLattice lattice) {
    int[] strides = new int[dimension + 1];
    strides[0] = 1;
    for (int axis = 0; axis < dimension; axis++) {
      strides[axis + 1] = strides[axis] * (lattice.extents()[axis] * degree + 1);
    }
    return strides;
  }

  private void add(ZoneLattice lattice) {
    int[] strides = strides(lattice);
    int nodes = strides[dimension];
    double[][] diagonals = {{1}, {1}, {1}};
    for (int axis = 0; axis < dimension; axis++) {
      int length = strides[axis + 1] / strides[axis];
      LinePlan.Lines along =
          closed(
              new LinePlan.Lines(
                  firstCopy, nodes / length, strides[axis], length, factors[0].size(), false));
      lines.get(axis).add(along);
      LineMass mass = new LineMass(lattice, axis, masses, spaces.shape().values());
      diagonals[axis] = mass.diagonal();
      int low = heldAt(along, 0);
      int high = heldAt(along, length - 1);
      for (int c = 0; c < dimension; c++) {
        mass.factor(((low >> c) & 1) != 0, ((high >> c) & 1) != 0, factors[c]);
        if (along.cyclic()) {
          mass.appendJump(factors[c]);
        }
      }
    }
    for (double third : diagonals[2]) {
      for (double second : diagonals[1]) {
        scaleLine(diagonals[0], second * third);
      }
    }
  }

  /** The lines as cyclic ones, if each ends at an image of its first node. */
  private LinePlan.Lines closed(LinePlan.Lines along) {
    int span = (along.length() - 1) * along.stride();
    boolean cyclic =
        firstImages.length > 0
            && IntStream.range(0, along.count())
                .map(along::start)
                .allMatch(first -> firstImages[rows[first]] == firstImages[rows[first + span]]);
    return new LinePlan.Lines(
        along.firstCopy(),
        along.count(),
        along.stride(),
        along.length(),
        along.firstFactor(),
        cyclic);
  }

  private void scaleLine(double[] lineDiagonal, double across) {
    for (double entry : lineDiagonal) {
      double whole = diagonal[rows[firstCopy]];
      scales[firstCopy] = Math.sqrt(scales[firstCopy] / whole * (entry * across));
      firstCopy++;
    }
  }

  /** Several threads may call it, for different lattices. */
  private void copyNodes(ZoneLattice lattice, int first) {
    int[] strides = strides(lattice);
    int[] offsets = new int[spaces.shape().nodes()];
    for (int node = 0; node < offsets.length; node++) {
      for (int axis = 0, rest = node; axis < dimension; axis++, rest /= degree + 1) {
        offsets[node] += rest % (degree + 1) * strides[axis];
      }
    }
    for (int k = 0; k < lattice.zones().length; k++) {
      int corner = first;
      for (int axis = 0, rest = k; axis < dimension; rest /= lattice.extents()[axis++]) {
        corner += rest % lattice.extents()[axis] * degree * strides[axis];
      }
      copyZone(lattice.zones()[k], nodePlaces(lattice.orientations()[k]), corner, offsets);
    }
  }

  private void copyZone(int zone, int[] places, int corner, int[] offsets) {
    int first = spaces.batching().at(zone, places.length, 0);
    int[] nodeRows = spaces.restriction().nodeRows();
    for (int node = 0; node < places.length; node++) {
      rows[corner + offsets[node]] = nodeRows[first + places[node]];
      scales[corner + offsets[node]] += zoneDiagonals[first + places[node]];
    }
  }

  private int[] nodePlaces(int orientation) {
    int[] places = nodePlaces.get(orientation);
    if (places == null) {
      places = new int[spaces.shape().nodes()];
      int lanes = spaces.batching().lanes();
      int[] strides = {lanes, lanes * (degree + 1), lanes * (degree + 1) * (degree + 1)};
      for (int node = 0; node < places.length; node++) {
        for (int axis = 0, rest = node; axis < dimension; axis++, rest /= degree + 1) {
          int face = ZoneFaces.face(orientation, 2 * axis);
          int step = rest % (degree + 1);
          places[node] += ((face & 1) == 0 ? step : degree - step) * strides[face >> 1];
        }
      }
      nodePlaces.set(orientation, places);
    }
    return places;
  }

  /** As bits, the components that walls hold at that node of every line. */
  private int heldAt(LinePlan.Lines along, int node) {
    byte[] fixed = spaces.restriction().fixed();
    int held = -1;
    for (int line = 0; line < along.count() && held != 0; line++) {
      held &= fixed[rows[along.start(line) + node * along.stride()]];
    }
    return held;
  }

  private LinePlan byRow(int stride) {
    int[] starts = new int[diagonal.length + 1];
    for (int row : rows) {
      starts[row]++;
    }
    for (int row = 1; row < starts.length; row++) {
      starts[row] += starts[row - 1];
    }
    int[] copies = new int[rows.length];
    double[] sorted = new double[rows.length];
    for (int copy = rows.length - 1; copy >= 0; copy--) {
      int at = --starts[rows[copy]];
      copies[at] = copy;
      sorted[at] = scales[copy];
    }
    return new LinePlan(
        degree,
        lines,
        Arrays.stream(factors).map(DoubleArrayList::toArray).toArray(double[][]::new),
        starts,
        copies,
        sorted,
        spaces.restriction().fixed(),
        stride);
  }
}
