package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.fem.basis.Rule;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.hydro.boundary.BoundaryCondition.Constraint;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;

/**
 * A rank's boundary faces with their conditions, at t = 0.
 *
 * @param all but for those on the axis that do not hold the gas still
 * @param axis the rows at radius zero under a symmetry, which keep to it whatever the case says
 * @param positions by component and row
 */
record Faces(
    Machine machine,
    Spaces spaces,
    Scenario scenario,
    List<BoundaryFace> all,
    BitSet axis,
    double[][] positions) {
  /** A radius below this share of the largest is zero. */
  private static final double NEAR = 1e-12;

  /** Refuses a negative radius, and a face off the axis that has no condition. Collective. */
  static Faces of(Machine machine, Spaces spaces, Scenario scenario, double[][] positions) {
    Faces tagged =
        new Faces(machine, spaces, scenario, BoundaryFace.all(spaces), new BitSet(), positions);
    return scenario.symmetry() == Symmetry.PLANAR ? tagged : tagged.withAxis();
  }

  private Faces withAxis() {
    Communicator comm = machine.comm();
    int radial = scenario.symmetry().radialAxis();
    double[] radii = positions[radial];
    double slack = NEAR * comm.max(Arrays.stream(radii).max().orElse(0));
    double least = -comm.max(-Arrays.stream(radii).min().orElse(0));
    if (least < -Math.abs(slack)) {
      throw new BadInputException(
          "%s: the mesh reaches %s = %.5g, but under its symmetry that is the radius, which cannot be negative. Move or cut the mesh.",
          scenario.where(), radial == 0 ? "x" : "y", least);
    }
    IntStream.range(0, radii.length).filter(row -> radii[row] <= slack).forEach(axis::set);
    List<BoundaryFace> kept =
        all.stream()
            .filter(
                face ->
                    on(face).constraint() == Constraint.FIXED
                        || !Arrays.stream(face.rows()).allMatch(axis::get))
            .toList();
    comm.refuse(kept.stream().flatMap(face -> on(face).offAxis().stream()).findFirst().orElse(""));
    return new Faces(machine, spaces, scenario, kept, axis, positions);
  }

  BoundaryCondition on(BoundaryFace face) {
    return scenario.conditionOf(face.tag());
  }

  List<BoundaryFace> where(Predicate<BoundaryCondition> chosen) {
    return all.stream().filter(face -> chosen.test(on(face))).toList();
  }

  /** The rows at which any rank has a face with such a condition. Collective. */
  BitSet allRowsWhere(Predicate<BoundaryCondition> chosen) {
    return spaces.shared().union(BoundaryFace.rows(where(chosen)), spaces.rows());
  }

  int dimension() {
    return spaces.dimension();
  }

  double[] position(int row) {
    return SmallMatrices.column(positions, row);
  }

  /**
   * Exact for a basis function times the normal, and times a weight that is linear in the position.
   */
  Rule rule() {
    int factors = dimension() + (scenario.symmetry() == Symmetry.PLANAR ? 0 : 1);
    return spaces.element().face().rule((factors * spaces.orders().kinematic() + 3) / 2);
  }
}
