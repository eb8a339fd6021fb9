package rankine.hydro.material;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.BoundaryFace;
import rankine.hydro.Scenario;
import rankine.hydro.state.ZoneData;
import rankine.hydro.state.ZoneField;
import rankine.linalg.DenseMatrix;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.mesh.Bounds;
import rankine.mesh.Periods;
import rankine.physics.Material;
import rankine.physics.burn.Detonator;
import rankine.physics.burn.ProgrammedBurn;
import rankine.support.BadInputException;
import rankine.support.Notices;

/** Finds when each point of an explosive is lit, on the device. */
final class Lighting {
  /** A speed that differs from the products' own by this share is worth a warning. */
  private static final double SUSPECT = 0.05;

  /** A detonator may lie this share of a zone's size beside the box around its nodes. */
  private static final double NEAR = 0.01;

  /** Under a remap, a zone holds an explosive if that has more of its volume than this. */
  private static final double PRESENT = 1e-14;

  /** The {@link ProgrammedBurn#LIGHTING} of the points. */
  final DoubleArray result;

  private final Zones zones;

  /** By zone: its explosive's speed and width, or zeros. */
  private final DoubleArray fronts;

  private final Runnable light;
  private Runnable findFronts = () -> {};
  private Vector position;

  /** Under a remap: when the last point of the first mesh is lit. */
  private double latest = Double.MAX_VALUE;

  /** For the nodes at t = 0. */
  Lighting(Zones zones, ProgrammedBurn burn, Vector first) {
    this.zones = zones;
    position = first;
    result = zones.passes().array(ProgrammedBurn.LIGHTING.inZone(zones.spaces().shape()));
    fronts = zones.table(2, Lighting::front);
    light = zones.passes().add("lighting", pass -> light(pass, burn));
    zones.passes().await();
    light.run();
  }

  private static double[] front(Material material) {
    return material
        .explosive()
        .map(unlit -> new double[] {unlit.speed(), unlit.width()})
        .orElse(new double[2]);
  }

  private void light(PassBuilder pass, ProgrammedBurn burn) {
    ZoneMap values = zones.spaces().rule().values();
    Tensor nodes = zones.points().gather(pass, () -> position);
    Tensor places = Maps.apply(pass, values, nodes);
    Function<Iteration, Matrix> jacobian = zones.points().jacobian(pass, nodes);
    Tensor front = pass.array(fronts, RowPasses.fields(2));
    Tensor end = pass.scalar(() -> latest);
    Tensor out = pass.array(result, Maps.rows(values, 2));
    pass.each(
        at -> {
          Expr[] own =
              burn.lighting(
                  at.fields(places),
                  jacobian.apply(at),
                  at.get(front.field(0)),
                  at.get(front.field(1)),
                  zones.spaces().orders().kinematic(),
                  this::nearestImage);
          at.setLine(out, Tensor.FIELD, own[0].min(at.get(end)), own[1]);
        });
  }

  /** Takes off the whole periods that an offset rounds to. */
  private Expr[] nearestImage(Expr[] offset) {
    double[][] periods = zones.spaces().periods().vectors().toArray(double[][]::new);
    DenseMatrix inverse =
        DenseMatrix.of(
                periods.length, periods.length, (i, j) -> SmallMatrices.dot(periods[i], periods[j]))
            .inverse();
    DenseMatrix basis = DenseMatrix.of(periods.length, offset.length, (k, c) -> periods[k][c]);
    Expr[] multiples = Maps.product(inverse, Maps.product(basis, offset));
    Expr[] shift =
        Maps.product(
            basis.transposed(), Expr.vector(multiples.length, k -> multiples[k].rounded()));
    return Expr.vector(offset.length, c -> offset[c].minus(shift[c]));
  }

  /**
   * Prepares for remaps, at t = 0. Collective.
   *
   * @param parts begins with each of these materials' volume fractions at the points, if they mix
   */
  void follow(List<Material> materials, Optional<ZoneData> parts) {
    if (parts.isPresent()) {
      findFronts = zones.passes().add("fronts", pass -> findFronts(pass, materials, parts.get()));
      zones.passes().await();
      renew(position);
    }
    int points = zones.spaces().shape().points();
    ZoneField first = ZoneField.of(zones.spaces(), ZoneData.of("", result, 2 * points));
    latest =
        zones
            .machine()
            .comm()
            .max(
                IntStream.range(0, zones.spaces().zoneCount())
                    .mapToDouble(
                        zone ->
                            Arrays.stream(first.coefficients(zone), 0, points).max().orElseThrow())
                    .max()
                    .orElse(0));
  }

  /** Each zone takes the front of the explosive that it has most of. */
  private void findFronts(PassBuilder pass, List<Material> materials, ZoneData parts) {
    Rule rule = zones.spaces().rule();
    Tensor fractions = zones.points().data(pass, parts).part(Tensor.FIELD, 0, materials.size());
    Tensor weights = pass.constant(rule.weights(), Maps.rows(rule.values(), 1));
    Tensor means = pass.sum(pass.map(at -> at.get(fractions).times(at.get(weights))));
    Tensor out = pass.array(fronts, RowPasses.fields(2));
    pass.each(
        at -> {
          Expr most = Expr.of(PRESENT);
          Expr[] chosen = {Expr.ZERO, Expr.ZERO};
          for (int l = 0; l < materials.size(); l++) {
            if (materials.get(l).explosive().isPresent()) {
              Expr share = at.get(means.field(l));
              for (int k = 0; k < chosen.length; k++) {
                chosen[k] =
                    Expr.ifLess(most, share, Expr.of(front(materials.get(l))[k]), chosen[k]);
              }
              most = most.max(share);
            }
          }
          at.setLine(out, Tensor.FIELD, chosen);
        });
  }

  /**
   * Lights the points anew, where a remap has put them. The explosive ahead of the front has not
   * moved, and the products behind it are slower than it.
   */
  void renew(Vector nodes) {
    position = nodes;
    findFronts.run();
    light.run();
  }

  /**
   * Refuses a detonator outside the explosive or rays that leave it, and warns of constants that do
   * not fit. Collective.
   */
  void check(Scenario scenario, Notices notices) {
    double[][] positions = position.read();
    ZoneField speeds = ZoneField.of(zones.spaces(), ZoneData.of("", fronts, 2));
    for (Detonator detonator : scenario.physics().burn().detonators()) {
      detonator
          .normal()
          .ifPresent(normal -> refuseSlant(detonator, normal, zones.spaces().periods()));
      boolean isInside =
          IntStream.range(0, zones.spaces().zoneCount())
              .filter(zone -> speeds.coefficients(zone)[0] > 0)
              .mapToObj(zone -> Bounds.around(positions, zones.spaces().nodeRows(zone)))
              .anyMatch(box -> box.distance(detonator.position()) <= NEAR * box.longestSide());
      if (zones.machine().comm().max(isInside ? 1 : 0) == 0) {
        throw new BadInputException(
            "%s: the detonator at %s lies outside the explosive. Move it into the explosive, or onto its surface.",
            detonator.where(), SmallMatrices.text(detonator.position()));
      }
    }
    refuseOpenings(zones, scenario);
    new Shadows(
            zones.spaces(),
            scenario.physics().burn(),
            positions,
            zone -> speeds.coefficients(zone)[0])
        .refuse(zones.machine().comm());
    for (Material material : scenario.materials()) {
      material
          .explosive()
          .flatMap(unlit -> unlit.mismatch(material, SUSPECT))
          .ifPresent(notices::warn);
    }
  }

  private static void refuseSlant(Detonator plane, double[] normal, Periods periods) {
    for (double[] period : periods.vectors()) {
      double cosine = Math.abs(SmallMatrices.dot(normal, SmallMatrices.unit(period)));
      if (Math.min(cosine, 1 - cosine) > Periods.TOLERANCE) {
        throw new BadInputException(
            plane.where()
                + ": this plane is aslant to a period of the mesh, and so would end at its seam. Turn its normal along the period, or across it.");
      }
    }
  }

  /** What lies outside an open boundary has its law's pressure, and so is no unlit explosive. */
  private static void refuseOpenings(Zones zones, Scenario scenario) {
    if (!scenario.isOpen()) {
      return;
    }
    String complaint =
        BoundaryFace.all(zones.spaces()).stream()
            .flatMap(
                face ->
                    scenario.conditionOf(face.tag()).outside().stream()
                        .map(
                            outside ->
                                outside.material().orElse(zones.materials().get(face.zone()))))
            .flatMap(material -> material.explosive().stream())
            .map(
                unlit ->
                    unlit.where()
                        + " makes an explosive, which cannot lie outside an open boundary. Give that boundary another material.")
            .findFirst()
            .orElse("");
    zones.machine().comm().refuse(complaint);
  }
}
