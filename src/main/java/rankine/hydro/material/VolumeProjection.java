package rankine.hydro.material;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.StateFields;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.Spaces;
import rankine.hydro.state.ZoneData;
import rankine.hydro.state.ZoneField;
import rankine.linalg.DenseMatrix;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.physics.Physics;
import rankine.physics.PointHistory;
import rankine.physics.ZoneLaws;
import rankine.physics.strength.Solids;
import rankine.support.threads.Team;

/**
 * Before each update, finds a solid's specific volume and pressure at the energy's nodes, and the
 * zones that spall. Plastic flow keeps its volume, and a zone has too few unknowns to do that at
 * every quadrature point.
 */
final class VolumeProjection {
  private final Zones zones;
  private final Physics physics;
  private final FieldValues supplied;
  private final Vector volume;
  private final Vector pressure;
  private final DoubleArray numbers;

  /** By zone: the inverse of the energy's mass matrix, or of its row sums where those serve. */
  private final DoubleArray inverses;

  private final Runnable project;
  private Vector position;

  VolumeProjection(Zones zones, Physics physics, FieldValues supplied, Vector first) {
    this.zones = zones;
    this.physics = physics;
    this.supplied = supplied;
    position = first;
    Layout local = zones.spaces().localLayout(zones.machine());
    volume = local.vector();
    pressure = local.vector();
    numbers =
        zones.table(
            Solids.ZONE.count(), material -> physics.solids().constants(material.strength()));
    inverses =
        zones.passes().array(physics.solids().hasShear() ? inverseSize(zones.spaces().shape()) : 0);
    supplied
        .put(Solids.ZONE, numbers)
        .put(Solids.VOLUME, volume.local())
        .put(Solids.PRESSURE, pressure.local())
        .put(Solids.ACCEPTED_POSITION, first.local());
    project =
        zones
            .passes()
            .add(
                "solids",
                pass -> {
                  if (physics.solids().hasShear()) {
                    findPressure(pass);
                  }
                  if (physics.solids().spalls()) {
                    findOverload(pass);
                  }
                });
    zones.passes().await();
  }

  /** At a tensor product of Gauss nodes the matrix is diagonal, to the order of the method. */
  static int inverseSize(ZoneShape shape) {
    return shape.l2Dofs() * (shape.simplicial() ? shape.l2Dofs() : 1);
  }

  /** Takes up the points' masses, at first and after each change. */
  void renew(DoubleArray pointMasses, double[] moments) {
    Spaces spaces = zones.spaces();
    if (!physics.solids().hasShear()) {
      return;
    } else if (!spaces.isSimplicial()) {
      double[] lumped = Arrays.stream(moments).map(mass -> mass == 0 ? 0 : 1 / mass).toArray();
      inverses.write(0, lumped, lumped.length);
      return;
    }
    int size = spaces.shape().l2Dofs();
    ZoneField masses =
        ZoneField.of(spaces, ZoneData.of("mass", pointMasses, spaces.shape().points()));
    ZoneField result = ZoneField.of(spaces, ZoneData.of("inverses", inverses, size * size));
    DenseMatrix basis = spaces.rule().localValues().expanded();

    Team team = zones.machine().team();
    team.forEach(
        spaces.zoneCount(),
        zone -> {
          double[] own = masses.coefficients(zone);
          DenseMatrix tested = DenseMatrix.of(size, own.length, (i, q) -> basis.at(q, i) * own[q]);
          result.set(zone, DoubleBuffer.wrap(tested.times(basis).inverse().entries()));
        });
    inverses.write(0, result.components()[0], result.components()[0].length);
  }

  /** For the state whose energy the registry has. */
  void run(Vector nodes) {
    position = nodes;
    project.run();
  }

  private Tensor number(PassBuilder pass, int place) {
    PassKernels.Array array = new PassKernels.Array(numbers, Solids.ZONE.count(), place);
    return pass.array(() -> array, RowPasses.fields(1));
  }

  private void findPressure(PassBuilder pass) {
    boolean isDense = zones.spaces().isSimplicial();
    ZoneMap basis = zones.spaces().rule().localValues();
    int[] shape = Maps.columns(basis, 1);
    ZoneLaws laws = physics.laws();
    Tensor volumes = zones.points().volumes(pass, zones.points().gather(pass, () -> position));
    Tensor moments = Maps.apply(pass, basis.transposed(), volumes);
    Tensor inverse = pass.array(inverses, Maps.columns(basis, isDense ? basis.columns() : 1));
    Tensor energy = pass.current(() -> supplied.array(StateFields.ENERGY), shape);
    Tensor parameters = zones.points().field(pass, supplied, laws.field());
    Tensor volumeOut = pass.array(volume.local().data(), shape);
    Tensor pressureOut = pass.array(pressure.local().data(), shape);
    Tensor squares =
        pass.map(
            at -> {
              Expr specific =
                  isDense
                      ? Expr.dot(at.fields(inverse), at.line(moments, 0))
                      : at.get(inverse).times(at.get(moments));
              Expr density =
                  Expr.ifLess(Expr.ZERO, specific, Expr.ONE.over(specific), Expr.of(Double.NaN));
              Expr[] constants = at.fields(parameters);
              at.set(volumeOut, specific);
              at.set(
                  pressureOut,
                  laws.select(constants, law -> law.pressure(density, at.get(energy), constants)));
              return laws.select(
                      constants, law -> law.soundSpeed(density, at.get(energy), constants))
                  .squared();
            });
    pass.copy(pass.fold(squares, Expr::max), number(pass, Solids.SOUND));
  }

  /** By the mean tension, as the failure of single points would smear a crack. */
  private void findOverload(PassBuilder pass) {
    PointHistory history = PointHistory.of(physics);

    Tensor tension =
        zones
            .points()
            .field(pass, supplied, history.before())
            .field(history.names().indexOf(PointHistory.TENSION));
    Tensor masses = zones.points().field(pass, supplied, StateFields.MASS);
    Tensor sums =
        pass.sum(
            pass.mapFields(
                at -> new Expr[] {at.get(masses), at.get(masses).times(at.get(tension))}));
    Tensor strength = number(pass, Solids.SPALL_STRENGTH);
    Tensor overloaded = number(pass, Solids.OVERLOADED);
    pass.each(
        at ->
            at.set(
                overloaded,
                Expr.ifLess(
                    at.get(strength).times(at.get(sums.field(0))),
                    at.get(sums.field(1)),
                    Expr.ONE,
                    Expr.ZERO)));
  }
}
