package rankine.io.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.hydro.Simulation;

/**
 * The columns of a probe's file, and so the places in a row of numbers.
 *
 * @param fractions how many materials have their volume fraction listed
 */
record Columns(int dimension, int fractions) {
  static final int TIME = 0;
  static final int POSITION = 1;

  /** A run has fractions if it remaps several materials. */
  static Columns of(Simulation simulation) {
    return new Columns(
        simulation.spaces().dimension(),
        simulation
            .composition()
            .map(mixed -> mixed.materials().size())
            .filter(count -> count > 1)
            .orElse(0));
  }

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

  /** That of the first material, if there are any. */
  int fraction() {
    return material() + 1;
  }

  int count() {
    return fraction() + fractions;
  }

  List<String> names() {
    List<String> axes = List.of("x", "y", "z").subList(0, dimension);
    List<String> names = new ArrayList<>(List.of("t"));
    names.addAll(axes);
    names.addAll(List.of("density", "pressure", "specific_energy"));
    axes.forEach(axis -> names.add("velocity_" + axis));
    names.add("material");
    IntStream.rangeClosed(1, fractions).forEach(number -> names.add("fraction_" + number));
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
