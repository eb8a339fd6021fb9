package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.device.Batching;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Periods;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;

/**
 * Pushes the free surfaces out of the {@link Wall}s. A point of a face that lies δ inside one gets
 * the force 4.5 m ω² δ / (k + 1)², where m is its share of its zone's mass. So the springs give
 * back all their work, and at any degree k they swing no faster than 2.1 ω, however the zones
 * deform.
 */
final class WallSprings {
  private static final double STIFFNESS = 4.5;

  /** A node may start this share of the mesh's largest coordinate inside a wall. */
  private static final double NEAR = 1e-9;

  final AppliedPressure force;

  /** ω, the inverse of the run's time scale. It limits the step as a point's rate does. */
  double rate;

  private final Spaces spaces;
  private final List<Wall> walls;
  private final FacePasses faces;

  /** By face and point: the share of the zone's mass. */
  private final double[][] shares;

  private final DoubleArray masses;

  /** Refuses a wall that nothing can strike, or that cuts the mesh. Collective. */
  WallSprings(Faces boundary, Stage stage) {
    spaces = boundary.spaces();
    walls = boundary.scenario().walls();
    faces = new FacePasses(boundary, boundary.where(BoundaryCondition::isSurface));
    check(boundary);
    shares = faces.faces.stream().map(face -> shares(boundary, face)).toArray(double[][]::new);
    masses = faces.passes.array(faces.rule.points());
    force =
        new AppliedPressure(
            boundary, faces, (pass, _, _) -> push(pass, stage), () -> {}, List.of(), stage);
  }

  private void check(Faces boundary) {
    Communicator comm = boundary.machine().comm();
    if (comm.max(faces.faces.size()) == 0) {
      throw new BadInputException(
          walls.getFirst().where()
              + ": nothing can strike this wall. Give a [[boundary]] the type 'free', or drop the wall.");
    }
    double size =
        comm.max(
            Arrays.stream(SmallMatrices.flat(boundary.positions())).map(Math::abs).max().orElse(0));
    for (Wall wall : walls) {
      if (spaces.periods().vectors().stream()
          .anyMatch(
              period ->
                  Math.abs(SmallMatrices.dot(wall.normal(), SmallMatrices.unit(period)))
                      > Periods.TOLERANCE)) {
        throw new BadInputException(
            wall.where()
                + ": the periodic mesh goes on through this wall. Lay the wall along its periods.");
      }
      double depth =
          comm.max(
              IntStream.range(0, spaces.rows())
                  .mapToDouble(row -> wall.depth(boundary.position(row)))
                  .max()
                  .orElse(0));
      if (depth > NEAR * size) {
        throw new BadInputException(
            "%s: the mesh starts %.5g beyond this wall. Move the wall, or let 'toward' point to the mesh's side.",
            wall.where(), depth);
      }
    }
  }

  /** Under a symmetry, a point has more the further out it lies. */
  private double[] shares(Faces boundary, BoundaryFace face) {
    Symmetry symmetry = boundary.scenario().symmetry();
    double[] radii = boundary.positions()[symmetry.radialAxis()];
    double centre =
        Arrays.stream(spaces.nodeRows(face.zone()))
            .mapToDouble(row -> radii[row])
            .average()
            .orElseThrow();
    double[] atPoints =
        faces.rule.values().apply(face.gather(boundary.positions())[symmetry.radialAxis()]);
    double[] weights = faces.rule.weights();
    double whole = Arrays.stream(weights).sum() * symmetry.weight(centre);
    return IntStream.range(0, weights.length)
        .mapToDouble(q -> weights[q] * symmetry.weight(atPoints[q]) / whole)
        .toArray();
  }

  /** Takes up the points' masses, at first and after each change. */
  void renew(DoubleArray pointMasses) {
    Batching batching = spaces.batching();
    int points = spaces.shape().points();
    double[] batch = new double[points * batching.lanes()];
    double[] values =
        new double[Math.toIntExact(batching.length(shares.length, faces.rule.points()))];
    for (int face = 0; face < shares.length; face++) {
      int zone = faces.faces.get(face).zone();
      int lane = zone % batching.lanes();
      pointMasses.read((long) (zone - lane) * points, batch, batch.length);
      double mass =
          IntStream.range(0, points).mapToDouble(q -> batch[batching.at(lane, points, q)]).sum();
      for (int q = 0; q < shares[face].length; q++) {
        values[batching.at(face, shares[face].length, q)] = mass * shares[face][q];
      }
    }
    if (values.length > 0) {
      masses.write(0, values, values.length);
    }
  }

  private Tensor push(PassBuilder pass, Stage stage) {
    ZoneMap values = faces.rule.values();
    Tensor places = Maps.apply(pass, values, faces.gather(pass, () -> stage.position));
    Tensor mass = pass.array(masses, Maps.rows(values, 1));
    double nodes = spaces.orders().kinematic() + 1;
    Tensor stiffness = pass.scalar(() -> STIFFNESS * rate * rate / (nodes * nodes));
    Tensor forces =
        pass.mapFields(
            at -> {
              Expr[] sum = Expr.vector(spaces.dimension(), _ -> Expr.ZERO);
              for (Wall wall : walls) {
                Expr size =
                    wall.depth(at.fields(places))
                        .max(Expr.ZERO)
                        .times(at.get(mass).times(at.get(stiffness)));
                sum = Expr.axpy(size, Expr.vector(sum.length, c -> Expr.of(wall.normal()[c])), sum);
              }
              return sum;
            });
    return Maps.apply(pass, values.transposed(), forces);
  }
}
