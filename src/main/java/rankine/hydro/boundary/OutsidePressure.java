package rankine.hydro.boundary;

import java.util.BitSet;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import rankine.device.Batching;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.StateFields;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Maps;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.hydro.state.ZonePoints;
import rankine.linalg.Vector;
import rankine.physics.ZoneLaws;
import rankine.physics.mixture.MixedFields;

/**
 * The pressure on open faces in the steps: that of the outside's shock curve, p₀ + ρ₀ u (κ u +
 * sqrt(c₀² + κ² u²)), for the speed u at which the face runs into it and κ = (Γ₀ + 2) / 4. Where
 * the flow leaves faster than sound, the outside has no say, and the face takes its zone's mean
 * pressure.
 */
final class OutsidePressure {
  final AppliedPressure force;

  private final Openings openings;
  private final Spaces spaces;
  private final Stage stage;
  private final Vector initialPosition;

  /**
   * By zone: its mean pressure, its mean speed of sound, and its mass. They are those of the step's
   * start, as a zone's mean is only of first order at its face anyway.
   */
  private final DoubleArray means;

  /** By face: the largest rate of its damping in the attempt. */
  private final DoubleArray rates;

  /** The fields are those of the last update. */
  OutsidePressure(
      Faces boundary, Openings openings, Stage stage, Vector initialPosition, FieldValues fields) {
    this.openings = openings;
    this.stage = stage;
    this.initialPosition = initialPosition;
    spaces = boundary.spaces();
    ZonePoints zones = new ZonePoints(boundary.machine(), spaces, boundary.scenario().symmetry());
    BitSet open = new BitSet();
    openings.faces.forEach(face -> open.set(face.zone()));
    DoubleArray marks = zones.passes.table(1, zone -> new double[] {open.get(zone) ? 1 : 0});
    means = zones.passes.array(3);
    rates = openings.passes.array(1);
    Runnable survey =
        open.isEmpty()
            ? () -> {}
            : zones.passes.add(
                "inside", pass -> survey(pass, zones, marks, boundary.scenario(), fields));
    zones.passes.await();
    force =
        new AppliedPressure(
            boundary,
            new FacePasses(boundary, openings.faces),
            (pass, faces, faults) ->
                AppliedPressure.terms(pass, faces, faults, this::pressure, stage),
            () -> {
              if (stage.share == 0) {
                survey.run();
              }
            },
            openings.formulas(),
            stage);
  }

  private void survey(
      PassBuilder pass,
      ZonePoints zones,
      DoubleArray marks,
      Scenario scenario,
      FieldValues fields) {
    pass.onlyWhere(marks);
    ZoneLaws laws = scenario.physics().laws();
    Tensor volumes = zones.volumes(pass, zones.gather(pass, () -> stage.position));
    Tensor masses = zones.field(pass, fields, StateFields.MASS);
    Tensor energy = zones.field(pass, fields, StateFields.ENERGY);
    Tensor offsets = zones.field(pass, fields, MixedFields.OFFSET);
    Tensor parameters = zones.field(pass, fields, laws.field());
    Optional<Tensor> mixed =
        Optional.of(MixedFields.STATE)
            .filter(_ -> scenario.materials().size() > 1)
            .map(field -> zones.field(pass, fields, field));
    Tensor sums =
        pass.sum(
            pass.mapFields(
                at -> {
                  Expr volume = at.get(volumes);
                  Expr density = at.get(masses).over(volume);
                  Expr specific = at.get(energy).plus(at.get(offsets));
                  Expr[] constants = at.fields(parameters);
                  Expr[] own = {
                    laws.select(constants, law -> law.pressure(density, specific, constants)),
                    laws.select(constants, law -> law.soundSpeed(density, specific, constants))
                  };
                  IntFunction<Expr> state =
                      k ->
                          mixed
                              .map(all -> MixedFields.select(at.fields(all), k, own[k]))
                              .orElse(own[k]);
                  return new Expr[] {
                    state.apply(MixedFields.PRESSURE).times(volume),
                    state.apply(MixedFields.SOUND_SPEED).times(volume),
                    at.get(masses),
                    volume
                  };
                }));
    Tensor result = pass.array(means, RowPasses.fields(3));
    pass.each(
        at -> {
          Expr[] sum = at.fields(sums);
          at.setLine(result, Tensor.FIELD, sum[0].over(sum[3]), sum[1].over(sum[3]), sum[2]);
        });
  }

  private Tensor pressure(
      PassBuilder pass,
      FacePasses faces,
      Function<Iteration, BoundaryCondition.Point> point,
      Tensor areas) {
    Batching batching = spaces.batching();
    PassKernels.Indices ofZones =
        faces.passes.indices(
            1, face -> new int[] {batching.at(faces.faces.get(face).zone(), 3, 0)});
    Tensor inside =
        pass.gather(
            () -> new PassKernels.Source(ofZones, means, 0, batching.lanes()), RowPasses.fields(3));
    Tensor first = Maps.apply(pass, faces.rule.values(), faces.gather(pass, () -> initialPosition));
    Openings.Source outside = openings.in(pass);
    Tensor both =
        pass.mapFields(
            at -> {
              BoundaryCondition.Point here = point.apply(at);
              Openings.Beyond beyond =
                  outside.at(at, here.position(), at.fields(first), here.time());
              Expr speed = Expr.dot(here.velocity(), here.normal());
              Expr u = speed.minus(Expr.dot(beyond.velocity(), here.normal()));
              Expr bend = beyond.gruneisen().plus(2).times(0.25).times(u);
              Expr root = bend.fma(bend, beyond.soundSpeed().squared()).sqrt();
              Expr shock = bend.plus(root);
              Expr pressure =
                  beyond
                      .density()
                      .times(u)
                      .fma(shock, beyond.pressure())
                      .max(beyond.leastPressure());
              Expr impedance =
                  beyond
                      .density()
                      .times(shock.squared())
                      .over(root.max(Expr.of(Double.MIN_NORMAL)));
              Expr[] zone = at.fields(inside);
              return new Expr[] {
                Expr.ifLess(zone[1], speed, zone[0], pressure),
                Expr.ifLess(zone[1], speed, Expr.ZERO, Expr.ZERO.max(impedance))
                    .times(at.get(areas))
                    .over(zone[2])
              };
            });
    // The damping's eigenvalue is (k + 1)² Z A / m, and a step of cfl / rate takes 4 cfl of it.
    Tensor damping = pass.sum(both.field(1));
    Tensor rate = pass.array(rates, RowPasses.fields(1));
    double factor = Math.pow(spaces.orders().kinematic() + 1, 2) / 4;
    Tensor keeps = pass.scalar(() -> stage.share > 0 ? 1 : 0);
    pass.set(rate, at -> at.get(rate).times(at.get(keeps)).max(at.get(damping).times(factor)));
    return both.field(0);
  }

  /** This rank's largest in the last attempt. */
  double rate() {
    return openings.faces.isEmpty() ? 0 : openings.passes.kernels.largest(rates);
  }
}
