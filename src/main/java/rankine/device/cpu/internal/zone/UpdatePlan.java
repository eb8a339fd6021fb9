package rankine.device.cpu.internal.zone;

import rankine.device.PointInputs;
import rankine.device.ZoneProgram;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.LoopBuilder;
import rankine.device.cpu.internal.codegen.Plan;
import rankine.device.cpu.internal.codegen.Region;
import rankine.device.expr.Expr;

/** Interpolation, the point function and the largest rate, for one batch. */
final class UpdatePlan {
  static final int ENERGY = 1;
  static final int MASSES = 2;
  static final int PARAMETERS = 3;
  static final int WEIGHTS = 4;

  /** The flux and the source, ordered [point][number]. */
  static final int STORED = 5;

  final Plan plan;

  /** The components of all the vector fields that are read. */
  final int fields;

  /** Input: those components. */
  final Region nodes;

  /** Output: the largest rate so far in each lane. */
  final Region rate;

  private final ZoneProgram program;
  private final Region gradients;
  private final Region energy;

  UpdatePlan(ZoneProgram program, int lanes) {
    this.program = program;
    ZoneShape shape = program.shape();
    fields = program.fieldsRead() * shape.dimension();
    int slabPoints = TensorMap.slabPoints(shape);
    plan = new Plan(lanes);
    nodes = plan.scratch(fields, 1, shape.nodes());
    rate = plan.scratch(1);
    gradients =
        plan.scratch(fields, shape.dimension() + (program.readsPosition() ? 1 : 0), slabPoints);
    energy = plan.scratch(slabPoints);
    TensorMap vectorMap = TensorMap.gradients(plan, shape, fields, nodes, program.readsPosition());
    TensorMap energyMap = TensorMap.values(plan, shape, Region.plain(ENERGY));
    int run = runLength(slabPoints, shape.weights().length);
    PointStages pointStages = new PointStages(plan, program.pointFunction(), run);
    int[] firstRun = new int[2];
    for (int point = 0; point < shape.points(); point += run) {
      if (point % slabPoints == 0) {
        vectorMap.forward(point / slabPoints, gradients);
        energyMap.forward(point / slabPoints, energy);
      }
      if (point == 0) {
        firstRun[0] = plan.stages().size();
        pointStages.plan(this::connect);
        firstRun[1] = plan.stages().size();
      } else {
        int inSlab = point % slabPoints;
        int[] shifts = {inSlab, inSlab, point, point, point * program.storedPerPoint(), 0, 0, 0};
        plan.repeat(firstRun[0], firstRun[1], shifts);
      }
    }
  }

  /** About eight points at a time keep the function's working set in the first-level cache. */
  private static int runLength(int slabPoints, int linePoints) {
    int run = Math.min(slabPoints, 9);
    while (slabPoints % run != 0) {
      run--;
    }
    return run < 4 ? linePoints : run;
  }

  /** The walks are made in the order of the shifts above. */
  private PointStages.Ports connect(LoopBuilder loop) {
    LoopBuilder.Cursor gradient = loop.walk(gradients, 1);
    LoopBuilder.Cursor energyHere = loop.walk(energy, 1);
    LoopBuilder.Cursor mass = loop.walk(Region.plain(MASSES), 1);
    LoopBuilder.Cursor weight = loop.walk(Region.plain(WEIGHTS), 1);
    LoopBuilder.Cursor stored = loop.walk(Region.plain(STORED), program.storedPerPoint());
    LoopBuilder.Cursor parameters = loop.walk(Region.plain(PARAMETERS), 0);
    LoopBuilder.Cursor largest = loop.walk(rate, 0);
    PointInputs inputs = program.inputs();
    int dimension = inputs.dimension();
    return new PointStages.Ports() {
      @Override
      public Expr read(int input) {
        if (input < inputs.position(0)) {
          return gradient.load(
              input / dimension * gradients.fieldStride()
                  + input % dimension * gradients.termStride());
        } else if (input < inputs.energy()) {
          return gradient.load(
              (input - inputs.position(0)) * gradients.fieldStride()
                  + dimension * gradients.termStride());
        } else if (input == inputs.energy()) {
          return energyHere.load(0);
        } else if (input == inputs.mass()) {
          return mass.load(0);
        }
        return input == inputs.weight()
            ? weight.load(0)
            : parameters.load(input - inputs.parameter(0));
      }

      @Override
      public void write(int output, Expr value) {
        if (output == 0) {
          largest.store(0, largest.load(0).max(value));
        } else {
          stored.store(output - 1, value);
        }
      }
    };
  }
}
