package rankine.io.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rankine.hydro.Simulation;
import rankine.hydro.state.ShownField;

/**
 * The columns of a probe's file, and so the places in a row of numbers.
 *
 * @param extras the names of the fields that the run's registry shows
 */
record Columns(int dimension, List<String> extras) {
  static final int TIME = 0;
  static final int POSITION = 1;

  static Columns of(Simulation simulation) {
    return new Columns(
        simulation.spaces().dimension(),
        simulation.readout().registry().shown().stream().map(ShownField::name).toList());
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

  /** The column of the first extra, if there are any. */
  int extra() {
    return material() + 1;
  }

  int count() {
    return extra() + extras.size();
  }

  List<String> names() {
    List<String> axes = List.of("x", "y", "z").subList(0, dimension);
    List<String> names = new ArrayList<>(List.of("t"));
    names.addAll(axes);
    names.addAll(List.of("density", "pressure", "specific_energy"));
    axes.forEach(axis -> names.add("velocity_" + axis));
    names.add("material");
    names.addAll(extras);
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
