package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.Machine;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;
import rankine.support.Text;

/** The nodes at radius zero under a symmetry. They keep to it, whatever the case says. */
public final class AxisNodes {
  /** A radius below this share of the largest is zero. */
  private static final double NEAR = 1e-12;

  /** Whether each row is among them. */
  final BitSet rows = new BitSet();

  /** Outward. */
  final double[] normal;

  /** The rank's leading rows, which it speaks for. */
  final int owned;

  /** The rank's tagged faces, but for those on the axis that do not hold the gas still. */
  public final List<BoundaryFace> faces;

  /** Refuses a negative radius, and a face off the axis that has no condition. Collective. */
  public AxisNodes(Machine machine, Spaces spaces, Scenario scenario, double[][] positions) {
    Symmetry symmetry = scenario.symmetry();
    normal = new double[spaces.dimension()];
    normal[symmetry.radialAxis()] = -1;
    owned = spaces.continuousLayout(machine).owned();
    if (symmetry == Symmetry.PLANAR) {
      faces = BoundaryFace.all(spaces);
      return;
    }
    Communicator comm = machine.comm();
    double[] radii = positions[symmetry.radialAxis()];
    double slack = NEAR * comm.max(Arrays.stream(radii).max().orElse(0));
    double least = -comm.max(-Arrays.stream(radii).min().orElse(0));
    if (least < -Math.abs(slack)) {
      throw new BadInputException(
          Text.format(
              "%s: the mesh reaches %s = %.5g, but under its symmetry that is the radius, which cannot be negative. Move or cut the mesh.",
              scenario.where(), symmetry.radialAxis() == 0 ? "x" : "y", least));
    }
    IntStream.range(0, radii.length).filter(row -> radii[row] <= slack).forEach(rows::set);
    faces =
        BoundaryFace.all(spaces, symmetry::weight).stream()
            .filter(
                face ->
                    scenario.on(face) instanceof Scenario.Fixed
                        || !Arrays.stream(face.rows()).allMatch(rows::get))
            .toList();
    String own =
        faces.stream()
            .map(face -> scenario.on(face) instanceof Scenario.Axis axis ? axis.complaint() : "")
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
    Optional<String> complaint = comm.firstMessage(own);
    if (complaint.isPresent()) {
      throw new BadInputException(complaint.get());
    }
  }
}
