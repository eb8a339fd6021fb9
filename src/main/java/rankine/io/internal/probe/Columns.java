package rankine.io.internal.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The columns of a probe's file, and so the places in a row of numbers. */
record Columns(int dimension) {
  static final int TIME = 0;
  static final int POSITION = 1;

  int density() {
    return POSITION + dimension;
  }

  int pressure() {
    return density() + 1;
  }

  int energy() {
    return density() + 2;
  }

  int velocity() {
    return density() + 3;
  }

  int material() {
    return velocity() + dimension;
  }

  int count() {
    return material() + 1;
  }

  List<String> names() {
    List<String> axes = List.of("x", "y", "z").subList(0, dimension);
    List<String> names = new ArrayList<>(List.of("t"));
    names.addAll(axes);
    names.addAll(List.of("density", "pressure", "specific_energy"));
    axes.forEach(axis -> names.add("velocity_" + axis));
    names.add("material");
    return names;
  }

  double[] position(double[] row) {
    return Arrays.copyOfRange(row, POSITION, density());
  }

  /** Whether a reading is that of a point in the mesh. */
  boolean isInside(double[] row) {
    return row[material()] > 0;
  }
}
