package rankine.hydro.remap;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.Iteration;
import rankine.device.pass.Tensor;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.pass.Meter;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowSums;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/** What the parts of one remap share: the state in pseudo-time, and the passes' means. */
final class Workspace implements AutoCloseable {
  final Mixture mixture;
  final Spaces spaces;

  final boolean hasCurves;
  final ZoneKernels zoneKernels;
  final FieldLayout layout;
  final Passes passes;
  final Neighbours neighbours;
  final RowSums nodeSums;
  final Optional<Sharpening> sharpening;

  /** The velocity's components that walls hold. */
  final PassKernels.Indices held;

  /** V at the points. In the substeps it is carried, and not taken from the mesh. */
  final DoubleArray volumes;

  /** V_i, and the inverse of the diagonal of M(V). */
  final DoubleArray localVolumes;

  final DoubleArray localInverseDiagonal;

  /** The kinetic energy that each zone has by its fluxes, K. */
  final Vector kinetic;

  /** What K has gained in all, beside the fluxes: the work of the walls, and the solves' error. */
  final Meter reactions;

  /** Σ |U_a| by axis at the remap's start: the volume that the mesh sweeps through each zone. */
  final DoubleArray speeds;

  /** u. */
  final Vector shift;

  /** For whichever part runs. */
  final Vector scratch;

  /** The fields before limiting. */
  final DoubleArray raw;

  /** The fields at a substep's start, at a stage's input, and after it. */
  DoubleArray start;

  DoubleArray current;
  DoubleArray next;
  private final List<DoubleArray> fields;
  private @Nullable State state;

  Workspace(
      Mixture mixture,
      PartialAssembly assembly,
      FieldLayout layout,
      FaceTable faces,
      boolean hasCurves) {
    this.mixture = mixture;
    this.hasCurves = hasCurves;
    spaces = mixture.zones.spaces;
    passes = mixture.zones.passes;
    zoneKernels = assembly.kernels();
    this.layout = layout;
    Machine machine = passes.machine;
    Layout nodal = mixture.initialPosition.layout();

    neighbours = new Neighbours(machine, passes.kernels, faces, layout, spaces.batching().lanes());
    nodeSums =
        new RowSums(
            passes,
            spaces.shape().nodes(),
            spaces.dimension() + 1,
            spaces.restriction().nodeRows(),
            spaces.rows(),
            spaces.shared());
    held = nodeSums.held(spaces.restriction().fixed());
    volumes = passes.array(spaces.shape().points());
    localVolumes = passes.array(layout.l2Dofs());
    localInverseDiagonal = passes.array(layout.l2Dofs());
    int padded = Math.toIntExact(spaces.batching().length(spaces.zoneCount(), 1));
    kinetic = new Layout(machine, 1, padded, padded).vector();
    speeds = passes.array(spaces.dimension());
    reactions = new Meter(passes);
    shift = nodal.vector();
    scratch = nodal.vector();
    raw = passes.array(layout.perZone());
    fields = Stream.generate(() -> machine.device().doubles(faces.arrayLength())).limit(3).toList();
    start = fields.get(0);
    current = fields.get(0);
    next = fields.get(1);
    sharpening = layout.sharpens() ? Optional.of(new Sharpening(this)) : Optional.empty();
  }

  /** Fractions that are constant in each zone have no gradient to creep up. */
  static FieldLayout layout(ZoneShape shape, int materials, boolean sharpens) {
    return new FieldLayout(
        materials, sharpens && materials > 1 && shape.l2Dofs() > 1, shape.l2Dofs());
  }

  /** Starts to compile a pass over the zones; see {@link Passes#add}. */
  Runnable add(String name, Consumer<Zone> author) {
    return Zone.addPass(mixture.zones, name, author);
  }

  /** Where a pass leaves what is summed into rows: a field for each axis, and one more. */
  Tensor terms(Zone zone) {
    return nodeSums.terms(zone.pass, zone.nodes(1));
  }

  /** The reciprocals of the sums of the last field of the {@link #terms}. Collective. */
  void sumAndInvert(Vector result) {
    nodeSums.sum(spaces.dimension(), null, result);
    passes.kernels.invert(result.local());
  }

  void workOn(State given) {
    state = given;
  }

  State state() {
    return Objects.requireNonNull(state);
  }

  Tensor position(Zone zone) {
    return zone.gather(() -> state().position(), zone.dimension);
  }

  Tensor velocity(Zone zone) {
    return zone.gather(() -> state().velocity(), zone.dimension);
  }

  /** det J0 at the points. */
  Tensor firstDeterminants(Zone zone) {
    Function<Iteration, Motion> first = zone.planarMesh(zone.gather(mixture.initialPosition));
    return zone.pass.map(at -> first.apply(at).determinant());
  }

  /** Of numbers that are not negative, over all ranks. Collective. */
  double largest(DoubleArray byZone) {
    return passes.machine.comm().max(passes.kernels.largest(byZone));
  }

  /** Makes a stage's result the next one's input. */
  void advance() {
    current = next;
    next = fields.stream().filter(each -> each != start && each != current).findAny().orElseThrow();
  }

  /** Fills what follows from V. */
  void weighCoefficients(Zone zone, Tensor volume) {
    zone.pass.copy(
        zone.apply(zone.bases.bernstein().transposed(), volume),
        zone.pass.array(localVolumes, zone.l2Dofs(1)));
    zone.invertDiagonal(volume, localInverseDiagonal);
  }

  /** K. */
  Tensor kinetic(Zone zone) {
    return zone.pass.array(kinetic.local().data(), zone.whole(1));
  }

  Limiter limiter(Zone zone) {
    return new Limiter(zone.pass, zone.pass.array(localVolumes, zone.l2Dofs(1)));
  }

  /** Writes the raw fields to an array, limited and ready for the next stage. */
  void limit(
      Zone zone, Tensor unlimited, Tensor least, Tensor greatest, Supplier<DoubleArray> array) {
    FieldLayout.View result = layout.view(zone, array);
    new FieldLimits(zone, layout, limiter(zone)).limit(unlimited, least, greatest, result);
    sharpening.ifPresent(creep -> creep.aim(zone, result.coefficients()));
  }

  /** Σ m_q |v|² / 2. */
  static Tensor kineticEnergy(Zone zone, Tensor masses, Tensor atPoints) {
    return zone.pass.sum(
        zone.pass.map(
            at -> {
              Expr[] v = at.fields(atPoints);
              return Expr.dot(v, v).times(at.get(masses)).times(0.5);
            }));
  }

  @Override
  public void close() {
    neighbours.close();
    nodeSums.close();
  }
}
