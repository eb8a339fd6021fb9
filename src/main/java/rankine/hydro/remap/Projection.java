package rankine.hydro.remap;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.physics.mixture.Closure;

/** From the Lagrangian state, whose materials live at the points, to the remap's fields. */
final class Projection {
  private final Workspace work;
  private final FieldLayout layout;
  private final FieldSolver solver;
  private final Runnable measure;
  private final Runnable assemble;
  private final Runnable limit;

  Projection(Workspace work, FieldSolver solver) {
    this.work = work;
    this.solver = solver;
    layout = work.layout;
    measure = work.add("measure", this::measure);
    assemble = work.add("enter", this::assemble);
    limit = work.add("limit", this::limit);
  }

  /** Fills the current fields, V and K. */
  void run() {
    measure.run();
    assemble.run();
    solver.project();
    limit.run();
  }

  private void measure(Zone zone) {
    Function<Iteration, Motion> mesh = zone.mesh(work.position(zone), Zone.INSIDE);
    Tensor weights = zone.weights(Zone.INSIDE);
    Tensor volume = zone.volumes(mesh);
    zone.pass.copy(volume, zone.pass.array(work.volumes, zone.points(1)));
    Tensor shift = zone.interpolate(zone.gather(work.shift));
    Tensor swept =
        zone.pass.mapFields(
            at -> {
              Motion motion = mesh.apply(at);
              Expr[] u = at.fields(shift);
              return Expr.vector(u.length, a -> motion.sweep(a, u).abs().times(at.get(weights)));
            });
    zone.pass.copy(zone.pass.sum(swept), zone.pass.array(work.speeds, zone.whole(zone.dimension)));
    work.weighCoefficients(zone, volume);
  }

  /** Σ m_l ψ, Σ E_l ψ and Σ α_l V ψ, and the fields' ranges at the points. */
  private void assemble(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor masses = pass.array(work.mixture.masses, zone.points(1));
    pass.copy(
        Workspace.kineticEnergy(zone, masses, zone.interpolate(work.velocity(zone))),
        work.kinetic(zone));
    Tensor energies = work.mixture.energies(zone, work::state);
    Tensor volumes = pass.array(work.volumes, zone.points(1));
    Optional<MixedZones.View> mixed = work.mixture.mixed.map(each -> each.view(zone));
    Tensor fields =
        pass.mapFields(
            at -> {
              Expr inverse = Expr.ONE.over(at.get(volumes));
              if (mixed.isEmpty()) {
                return new Expr[] {at.get(masses).times(inverse), at.get(energies).times(inverse)};
              }
              Closure.Parts parts = mixed.get().at(at);
              Expr[] own = Closure.summingTo(at.get(energies), parts.masses(), parts.energies());
              return Stream.concat(
                      Stream.of(parts.masses(), own)
                          .flatMap(Arrays::stream)
                          .map(each -> each.times(inverse)),
                      Arrays.stream(parts.fractions()))
                  .toArray(Expr[]::new);
            });
    FieldLayout.View raw = layout.view(zone, () -> work.raw);
    new FieldLimits(zone, layout, work.limiter(zone)).noteBounds(fields, raw);
    pass.copy(
        zone.test(pass.map(at -> at.get(fields).times(at.get(volumes)))),
        layout.advected(raw.coefficients()));
  }

  /**
   * The bounds are the ranges at the points, widened each way by their width. A density or an
   * energy falls at most halfway to the least that its law allows.
   */
  private void limit(Zone zone) {
    PassBuilder pass = zone.pass;
    FieldLayout.View raw = layout.view(zone, () -> work.raw);
    int materials = layout.materials();
    List<Tensor> bounds =
        pass.mapLines(
            Tensor.FIELD,
            at -> {
              Expr[] low = at.fields(layout.advected(raw.least()));
              Expr[] high = at.fields(layout.advected(raw.greatest()));
              Expr[] least = new Expr[low.length];
              Expr[] greatest = new Expr[low.length];
              for (int k = 0; k < low.length; k++) {
                Expr width = high[k].minus(low[k]).max(Expr.ZERO);
                Expr density = low[k % materials];
                Expr floor =
                    k / materials == FieldLayout.ENERGY
                        ? work.mixture
                            .materials
                            .get(k % materials)
                            .leastEnergy(density)
                            .times(density)
                        : Expr.ZERO;
                boolean isFraction = k / materials == FieldLayout.FRACTION;
                least[k] =
                    low[k]
                        .minus(width)
                        .max(isFraction ? floor : low[k].plus(floor).times(0.5).max(floor));
                greatest[k] = isFraction ? high[k].plus(width).min(Expr.ONE) : high[k].plus(width);
              }
              return List.of(least, greatest);
            });
    work.limit(zone, raw.coefficients(), bounds.getFirst(), bounds.getLast(), () -> work.current);
  }
}
