package rankine.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Equal zones in a box with a corner at the origin, and walls on the sides that are not periodic.
 * It stores nothing, so it may have any size. Zones are numbered with x running fastest.
 *
 * @param periodic bit a is set if the two sides across axis a are joined
 */
public record BoxMesh(long[] cells, double[] widths, int periodic) implements BaseMesh {
  /** With walls all round. */
  public BoxMesh(long[] cells, double[] widths) {
    this(cells, widths, 0);
  }

  public boolean isPeriodic(int axis) {
    return ((periodic >> axis) & 1) != 0;
  }

  @Override
  public Periods periods() {
    List<Periods.Period> basis = new ArrayList<>();
    for (int axis = 0; axis < dimension(); axis++) {
      if (isPeriodic(axis)) {
        double[] image = new double[dimension()];
        image[axis] = widths[axis];
        basis.add(new Periods.Period(new double[dimension()], image));
      }
    }
    return new Periods(basis);
  }

  @Override
  public int dimension() {
    return cells.length;
  }

  @Override
  public long zoneCount() {
    return entityCount(dimension());
  }

  @Override
  public long entityCount(int entityDimension) {
    return count(entityDimension, 0);
  }

  @Override
  public long joinedCount(int entityDimension) {
    return count(entityDimension, periodic);
  }

  private long count(int entityDimension, int joinedAxes) {
    long total = 0;
    for (int spanned = 0; spanned < 1 << dimension(); spanned++) {
      long count = Integer.bitCount(spanned) == entityDimension ? 1 : 0;
      for (int axis = 0; axis < dimension(); axis++) {
        count = Math.multiplyExact(count, cells[axis] + 1 - (((spanned | joinedAxes) >> axis) & 1));
      }
      total = Math.addExact(total, count);
    }
    return total;
  }

  @Override
  public Bounds bounds() {
    return new Bounds(new double[dimension()], widths);
  }

  private long cell(long zone, int axis) {
    long rest = zone;
    for (int a = 0; a < axis; a++) {
      rest /= cells[a];
    }
    return rest % cells[axis];
  }

  @Override
  public void position(long zone, double[] reference, double[] image) {
    for (int axis = 0; axis < cells.length; axis++) {
      image[axis] =
          ((double) cell(zone, axis) + reference[axis]) / (double) cells[axis] * widths[axis];
    }
  }

  @Override
  public Lattice lattice(long zone, long intervals, boolean joined) {
    if (joined) {
      return joinedLattice(zone, intervals);
    }
    long[] strides = new long[cells.length];
    long corner = 0;
    for (int axis = 0; axis < cells.length; axis++) {
      strides[axis] = axis == 0 ? 1 : strides[axis - 1] * (cells[axis - 1] * intervals + 1);
      corner += cell(zone, axis) * intervals * strides[axis];
    }
    return new Strided(corner, strides);
  }

  private record Strided(long first, long[] strides) implements Lattice {
    @Override
    public long number(long[] point) {
      long number = first;
      for (int axis = 0; axis < strides.length; axis++) {
        number += point[axis] * strides[axis];
      }
      return number;
    }
  }

  private Lattice joinedLattice(long zone, long intervals) {
    long[] first = new long[cells.length];
    Arrays.setAll(first, axis -> cell(zone, axis) * intervals);
    return point -> {
      long number = 0;
      for (int axis = cells.length - 1; axis >= 0; axis--) {
        long planes = cells[axis] * intervals + (isPeriodic(axis) ? 0 : 1);
        long plane = first[axis] + point[axis];
        number = number * planes + (plane == planes ? 0 : plane);
      }
      return number;
    };
  }

  @Override
  public int boundaryAttribute(long zone, int face) {
    int axis = face / 2;
    return !isPeriodic(axis) && cell(zone, axis) == face % 2 * (cells[axis] - 1) ? axis + 1 : 0;
  }
}
