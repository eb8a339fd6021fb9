package rankine.device.cpu.kernels.zone;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointField.Space;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.PointTerm;
import rankine.device.kernel.StateFields;
import rankine.device.kernel.ZoneShape;

/** Interpolation, the point function and the largest rate, for one batch. */
final class UpdatePlan {
  static final int WEIGHTS = 1;

  /** The force's terms and the source, ordered [point][number]; or the fused force and work. */
  static final int STORED = 2;

  /** Output: each zone's largest rate. */
  static final int RATES = 3;

  /** The slot of the first of the {@link #arrays}. The continuous fields follow the last. */
  static final int ARRAYS = 4;

  private static final int POINTS_AHEAD = 8;

  final Plan plan;

  /** The fields that are used where they lie: all but the continuous ones and those per run. */
  final List<PointField> arrays;

  /** The numbers that each of them has in a zone. */
  final int[] lengths;

  /** Input: the components of the continuous fields. */
  final Region nodes;

  /** Input: the numbers per run, each in all lanes. */
  final Region perRun;

  /** For each continuous field. */
  final List<ZoneMoves> gathers = new ArrayList<>();

  private final PointFunction function;
  private final int points;
  private final Region gradients;

  /** The discontinuous fields at a slab's points. */
  private final List<Region> l2Dofs = new ArrayList<>();

  /** What a walk through the points follows: the zone's, the slab's, or nothing. */
  private record StridedAccess(Region region, int stride, boolean inSlab) {}

  private final List<StridedAccess> walks = new ArrayList<>();

  UpdatePlan(FieldProgram program, int lanes) {
    function = program.function();
    ZoneShape shape = program.shape();
    points = shape.points();
    arrays = function.arrays().stream().filter(field -> field.space() != Space.CONTINUOUS).toList();
    if (function.arrays().size() > Frame.SLOTS - ARRAYS) {
      throw new IllegalArgumentException(
          "a point function may have "
              + (Frame.SLOTS - ARRAYS)
              + " fields beside those per run. Join some of "
              + function.arrays());
    }
    for (int slot = arrays.size(); slot < function.arrays().size(); slot++) {
      gathers.add(ZoneMoves.gather(lanes, shape.dimension(), ARRAYS + slot));
    }
    lengths = arrays.stream().mapToInt(field -> field.inZone(shape)).toArray();
    int fields = function.continuousComponents();
    int slabPoints = TensorMap.slabPoints(shape);
    plan = new Plan(lanes);
    nodes = plan.scratch(fields, 1, shape.nodes());
    plan.streams(
        STORED, program.fusesForce() ? program.keptPerZone() : POINTS_AHEAD * function.stored());
    prefetchNextBatch();
    clearMaxima();
    perRun = plan.scratch(function.runValues(), 1, 1);
    gradients =
        plan.scratch(fields, shape.dimension() + (function.readsValues() ? 1 : 0), slabPoints);
    function.read(Space.DISCONTINUOUS).forEach(_ -> l2Dofs.add(plan.scratch(slabPoints)));
    TensorMap vectorMap = TensorMap.gradients(plan, shape, fields, nodes, function.readsValues());
    List<TensorMap> localMaps =
        IntStream.range(0, l2Dofs.size())
            .mapToObj(k -> TensorMap.values(plan, shape, Region.plain(ARRAYS + k)))
            .toList();
    ForceStages force = program.fusesForce() ? fusedForce(program) : null;
    Region flux =
        force == null
            ? Region.plain(STORED)
            : force.flux(Frame.SCRATCH, plan.scratch(slabPoints * function.stored()).offset());
    listWalks(flux);
    int run = runLength(slabPoints, shape);
    PointStages pointStages = new PointStages(plan, function.program(), run);
    int[] firstRun = new int[2];
    for (int point = 0; point < points; point += run) {
      if (point % slabPoints == 0) {
        vectorMap.forward(point / slabPoints, gradients);
        for (int k = 0; k < l2Dofs.size(); k++) {
          localMaps.get(k).forward(point / slabPoints, l2Dofs.get(k));
        }
      }
      if (point == 0) {
        firstRun[0] = plan.stages().size();
        pointStages.plan(Connection::new);
        firstRun[1] = plan.stages().size();
      } else {
        plan.repeat(firstRun[0], firstRun[1], shifts(point, point % slabPoints));
      }
      if (force != null && (point + run) % slabPoints == 0) {
        int field = function.read(Space.CONTINUOUS).indexOf(StateFields.VELOCITY);
        Region ofVelocity = gradients.from(field * shape.dimension() * gradients.fieldStride());
        force.planWork(point / slabPoints, flux, ofVelocity);
        force.planForce(point / slabPoints, flux);
      }
    }
  }

  private ForceStages fusedForce(FieldProgram program) {
    ZoneShape shape = program.shape();
    return new ForceStages(
        plan, program, ForcePlan.keptForce(STORED, shape), ForcePlan.keptWork(STORED, shape));
  }

  /** The processor's own prefetch ends at each page, and a batch's numbers fill about one. */
  private void prefetchNextBatch() {
    for (int k = 0; k < arrays.size(); k++) {
      if (arrays.get(k).space() != Space.ZONE) {
        plan.streams(ARRAYS + k, lengths[k]);
      }
    }
  }

  private void clearMaxima() {
    LoopBuilder loop = plan.loop(1);
    loop.walk(Region.plain(RATES), 0).store(0, Expr.ZERO);
    for (PointField field : function.written(Space.ZONE)) {
      LoopBuilder.Cursor maxima = loop.walk(Region.plain(ARRAYS + arrays.indexOf(field)), 0);
      for (int component = 0; component < field.count(); component++) {
        maxima.store(component, Expr.ZERO);
      }
    }
    loop.end();
  }

  /** So few points at a time keep the function's working set in the first-level cache. */
  private static int runLength(int slabPoints, ZoneShape shape) {
    int run = Math.min(slabPoints, shape.dimension() == 3 ? 5 : 9);
    while (slabPoints % run != 0) {
      run--;
    }
    return run < 4 ? shape.weights().length : run;
  }

  /** One for each of the {@link #arrays}, and then those that {@link Connection} names. */
  private void listWalks(Region flux) {
    for (int k = 0; k < arrays.size(); k++) {
      walks.add(
          k < l2Dofs.size()
              ? new StridedAccess(l2Dofs.get(k), 1, true)
              : new StridedAccess(
                  Region.plain(ARRAYS + k), arrays.get(k).space() == Space.POINT ? 1 : 0, false));
    }
    walks.add(new StridedAccess(gradients, 1, true));
    walks.add(new StridedAccess(Region.plain(WEIGHTS), 1, false));
    walks.add(new StridedAccess(flux, function.stored(), flux.slot() != STORED));
    walks.add(new StridedAccess(Region.plain(RATES), 0, false));
    if (function.runValues() > 0) {
      walks.add(new StridedAccess(perRun, 0, false));
    }
  }

  /** Where each walk starts for a later run. The last, of the waiting values, stays. */
  private int[] shifts(int inZone, int inSlab) {
    int[] shifts = new int[walks.size() + 1];
    for (int k = 0; k < walks.size(); k++) {
      shifts[k] = walks.get(k).stride() * (walks.get(k).inSlab() ? inSlab : inZone);
    }
    return shifts;
  }

  /** The fields within one loop over points. */
  private final class Connection implements PointStages.Ports {
    private static final int GRADIENT = 0;
    private static final int WEIGHT = 1;
    private static final int KEPT = 2;
    private static final int LARGEST = 3;
    private static final int PER_RUN = 4;

    private final List<LoopBuilder.Cursor> cursors = new ArrayList<>();

    Connection(LoopBuilder loop) {
      walks.forEach(walk -> cursors.add(loop.walk(walk.region(), walk.stride())));
    }

    private LoopBuilder.Cursor named(int which) {
      return cursors.get(arrays.size() + which);
    }

    private LoopBuilder.Cursor of(PointField field) {
      return cursors.get(arrays.indexOf(field));
    }

    @Override
    public Expr read(int input) {
      PointTerm term = function.inputs().get(input);
      PointField field = term.field();
      int dimension = function.dimension();
      return switch (field.space()) {
        case CONTINUOUS -> {
          int component =
              function.read(Space.CONTINUOUS).indexOf(field) * dimension + term.component();
          yield named(GRADIENT)
              .load(
                  component * gradients.fieldStride()
                      + (term.isValue() ? dimension : term.axis()) * gradients.termStride());
        }
        case DISCONTINUOUS, ZONE -> of(field).load(term.component());
        case POINT -> of(field).load(term.component() * points);
        case RUN -> named(PER_RUN).load((input - function.firstRunInput()) * perRun.fieldStride());
        case RULE -> named(WEIGHT).load(0);
      };
    }

    @Override
    public void write(int output, Expr value) {
      PointTerm term = function.outputs().get(output);
      switch (term.field().space()) {
        case RUN -> raise(named(LARGEST), 0, value);
        case ZONE -> raise(of(term.field()), term.component(), value);
        case POINT -> of(term.field()).store(term.component() * points, value);
        default -> named(KEPT).store(output - 1, value);
      }
    }

    private static void raise(LoopBuilder.Cursor largest, int offset, Expr value) {
      largest.store(offset, largest.load(offset).max(value));
    }
  }
}
