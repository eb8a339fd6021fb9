package rankine.device.cpu;

import rankine.device.DoubleArray;
import rankine.device.cpu.kernels.sparse.PointPlan;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Program;
import rankine.device.kernel.PointProgram;

/** A program as generated code that the host runs on its own arrays, whatever the run's device. */
public final class HostProgram {
  private static final int LANES = Math.max(1, Processor.lanes());
  private static final int RUN = PointPlan.VECTORS * LANES;

  private final Plan plan;
  private final int inputs;
  private final int outputs;

  public HostProgram(Program program, int inputs) {
    this.inputs = inputs;
    outputs = program.outputs().size();
    plan = PointPlan.of(new PointProgram(program, inputs, RUN), LANES);
  }

  /** One thread's work space. */
  public final class Worker {
    private final Frame frame = new Frame(plan.scratchDoubles());
    private final DoubleArray in = new CpuArray((long) inputs * RUN);
    private final DoubleArray out = new CpuArray((long) outputs * RUN);

    public Worker() {
      frame.bind(PointPlan.INPUTS, in, 0);
      frame.bind(PointPlan.OUTPUTS, out, 0);
    }

    /** Evaluates it at so many points. Both tables are by input or output, and then by point. */
    public void evaluate(double[][] arguments, int count, double[]... results) {
      for (int first = 0; first < count; first += RUN) {
        int length = Math.min(RUN, count - first);
        for (int k = 0; k < inputs; k++) {
          System.arraycopy(arguments[k], first, CpuArray.of(in), CpuArray.ORIGIN + k * RUN, length);
        }
        plan.run(frame);
        for (int k = 0; k < outputs; k++) {
          System.arraycopy(CpuArray.of(out), CpuArray.ORIGIN + k * RUN, results[k], first, length);
        }
      }
    }
  }
}
