package rankine.hydro.setup;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import rankine.comm.Communicator;
import rankine.fem.basis.Orders;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Remapping;
import rankine.hydro.Scenario;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.linalg.SmallMatrices;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MappedMesh;
import rankine.support.BadInputException;
import rankine.support.Text;

/** Refuses the runs that a remap would get wrong. */
public final class RemapLimits {
  /** A wall whose normal is this near to an axis lies across it. */
  private static final double ACROSS = 1e-8;

  private static final int UNTAGGED = -1;

  private RemapLimits() {}

  /** What is known before the mesh is built. */
  public static void check(HydroSettings settings, BaseMesh mesh) {
    if (settings.remapping().isOn()) {
      refuse(objection(settings.remapping().target(), settings, mesh));
      if (settings.fullAssembly()) {
        refuse(clash("full assembly, as it is matrix-free", "Drop -fa"));
      }
    } else if (settings.problem().isOpen()) {
      throw new BadInputException(
          "an open boundary needs a remap, which takes its nodes back. Give --remap initial, or close the boundary.");
    }
  }

  /**
   * What to tell a run whose step falls: a sentence after a space, or nothing if no remap can help.
   */
  static String advice(HydroSettings settings, BaseMesh mesh) {
    if (settings.remapping().isOn()) {
      return " If the mesh is tangling, remap sooner: lower --remap-every, or turn --remap on earlier in the run.";
    }
    return objection(Remapping.Target.SMOOTH, settings, mesh).isEmpty()
        ? " If the mesh is tangling, run it again with --remap smooth."
        : "";
  }

  private static Optional<String> objection(
      Remapping.Target target, HydroSettings settings, BaseMesh mesh) {
    if (mesh.isSimplicial()) {
      return mesh.dimension() == 2
          ? clash(
              "triangles", "Use a mesh of quadrilaterals, or set split = true in a case's [mesh]")
          : clash("tetrahedra", "Use a mesh of hexahedra, or set split = true in a case's [mesh]");
    }
    Orders orders = settings.orders();
    Orders usual = new Orders(orders.kinematic(), orders.thermo(), -1);
    if (orders.linePoints() < usual.linePoints()) {
      return clash(
          "-oq " + orders.quadrature() + ", under which it would not keep a uniform state",
          "Give at least -oq " + 2 * (usual.linePoints() - 1));
    }
    if (settings.problem().isCase()) {
      return objection(target, settings.problem());
    }
    return mesh instanceof BoxMesh || !hasUntaggedBoundary(mesh)
        ? Optional.empty()
        : clash(
            "a free boundary, and this mesh has faces on its boundary without an attribute",
            "Give them attribute 1, 2 or 3 as walls across x, y or z");
  }

  private static Optional<String> objection(Remapping.Target target, Scenario scenario) {
    if (!scenario.walls().isEmpty()) {
      return clash(
          "a [[wall]], whose stiffness follows the zones' first masses", "Use a slip boundary");
    }
    for (BoundaryCondition condition : scenario.conditions()) {
      if (target == Remapping.Target.INITIAL && condition.isSurface()) {
        return Optional.of(
            "--remap initial cannot go with a boundary of type "
                + condition.name()
                + ", which leaves its first place. Use --remap smooth, or make that boundary open.");
      }
    }
    if (target == Remapping.Target.INITIAL && scenario.hasPistons()) {
      return Optional.of(
          "--remap initial cannot go with a piston, which takes the mesh away from its first place. Use --remap smooth.");
    }
    if (scenario.physics().solids().isOn()) {
      return clash("a solid", "Drop its strength");
    }
    double[] origin = new double[scenario.physics().dimension()];
    if (scenario.regions().stream()
        .anyMatch(
            region -> region.material().apply(origin).explosive().isPresent() && region.moves())) {
      return clash(
          "an explosive that starts in motion, as it lights each point by its present place",
          "Write the case in the explosive's frame");
    }
    return scenario.physics().variables().stream()
        .filter(variable -> !variable.staysInRemap())
        .findFirst()
        .flatMap(
            variable ->
                clash(
                    "the field " + variable.name() + ", which it cannot carry", "Drop that field"));
  }

  private static boolean hasUntaggedBoundary(BaseMesh mesh) {
    MappedMesh.FaceTags tags = MappedMesh.outerTags(mesh, UNTAGGED);
    return LongStream.range(0, mesh.zoneCount())
        .anyMatch(
            zone ->
                IntStream.range(0, 2 * mesh.dimension())
                    .anyMatch(face -> tags.of(zone, face) == UNTAGGED));
  }

  /** What only the rank's zones show. Collective. */
  static void checkZones(
      Communicator comm,
      Spaces spaces,
      Scenario scenario,
      ZoneSurvey survey,
      double[][] positions) {
    if (!scenario.isCase()) {
      checkAttributes(comm, spaces, positions);
    }
    long zones = survey.zonesWithoutMass(comm);
    if (zones > 0) {
      refuse(
          clash(
              "a density that interpolates to zero or below, as in "
                  + Text.count(zones, "zone")
                  + " here, where a jump cuts through",
              "Put zone faces on the jump, lower -ot"));
    }
  }

  /** Under Laghos's conventions, each face of the boundary must be a flat wall. */
  private static void checkAttributes(Communicator comm, Spaces spaces, double[][] positions) {
    String own =
        BoundaryFace.all(spaces).stream()
            .filter(face -> !isClosed(face, spaces, face.gather(positions)))
            .map(face -> Integer.toString(face.tag()))
            .findFirst()
            .orElse("");
    refuse(
        comm.firstMessage(own)
            .flatMap(
                tag ->
                    clash(
                        "a free boundary, and attribute "
                            + tag
                            + " of this mesh is no wall that holds the gas in",
                        "Give attributes 1, 2 and 3 to flat walls across x, y and z, write a case (--case)")));
  }

  private static boolean isClosed(BoundaryFace face, Spaces spaces, double[][] points) {
    return face.tag() >= 1
        && face.tag() <= spaces.dimension()
        && Arrays.stream(face.normals(spaces.element().face().nodeGradients(), points))
            .map(SmallMatrices::unit)
            .allMatch(
                normal ->
                    Arrays.stream(normal).map(Math::abs).sum() - Math.abs(normal[face.tag() - 1])
                        < ACROSS);
  }

  private static Optional<String> clash(String what, String remedy) {
    return Optional.of(
        "--remap cannot go with " + what + ". " + remedy + ", or run without the remap.");
  }

  private static void refuse(Optional<String> objection) {
    if (objection.isPresent()) {
      throw new BadInputException(objection.get());
    }
  }
}
