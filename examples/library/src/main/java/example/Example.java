package example;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.comm.Launch;
import rankine.comm.Mpi;
import rankine.comm.SingleProcess;
import rankine.device.Precision;
import rankine.hydro.Fields;
import rankine.hydro.Simulation;
import rankine.hydro.SimulationBuilder;
import rankine.io.cases.CaseFile;
import rankine.linalg.Machine;
import rankine.linalg.dense.DistributedGemm;
import rankine.linalg.dense.GemmMatrix;
import rankine.linalg.dense.GemmPlanner;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Operand;
import rankine.linalg.dense.Resources;
import rankine.linalg.dense.Triple;
import rankine.physics.Sedov;
import rankine.support.Notices;

/**
 * Multiplies two distributed matrices and steers a blast, or the case file that is its argument,
 * alone or under mpirun.
 */
public final class Example {
  private Example() {}

  public static void main(String[] arguments) {
    Optional<Mpi> mpi = Launch.detect(System.getenv()).map(Mpi::join);
    Communicator comm = mpi.isPresent() ? mpi.get() : new SingleProcess();
    Notices out = comm.rank() == 0 ? System.out::println : _ -> {};
    try (Machine machine = Machine.onCpu(comm, /* threads= */ 1, out)) {
      multiply(machine, out);
      SimulationBuilder run =
          arguments.length > 0
              ? CaseFile.load(Path.of(arguments[0]), out)
              : Simulation.builder(new Sedov(1)).box(2, 2).finalTime(0.2).notices(out);
      brake(run, machine, out);
    }
    mpi.ifPresent(Mpi::leave);
  }

  /** With A(i, l) = i + l and B(l, j) = j, C(i, j) is j (k i + k (k - 1) / 2). */
  private static void multiply(Machine machine, Notices out) {
    int k = 400;
    GemmProblem problem = new GemmProblem(new Triple(300, 200, k), false, false, Precision.DOUBLE);
    try (DistributedGemm gemm =
        new DistributedGemm(machine, new GemmPlanner(problem).plan(Resources.free(machine)))) {
      GemmMatrix a = gemm.allocate(Operand.A);
      GemmMatrix b = gemm.allocate(Operand.B);
      GemmMatrix c = gemm.allocate(Operand.C);
      a.fill((i, l) -> i + l);
      b.fill((_, j) -> j);
      gemm.multiply(1, a, b, 0, c);
      double[] right = {0};
      c.forEach((i, j, value) -> right[0] += value == j * (k * i + k * (k - 1) / 2) ? 1 : 0);
      out.say("Product: " + (long) machine.comm().sum(right[0]) + " of 60000 entries are exact");
    }
  }

  /** Stops the gas dead at every tenth step, and follows the greatest pressure. */
  private static void brake(SimulationBuilder run, Machine machine, Notices out) {
    try (Simulation simulation = run.build(machine)) {
      Fields fields = simulation.fields();
      while (simulation.step()) {
        if (simulation.clock().step() % 10 == 0) {
          double[][] velocity = fields.velocity();
          Arrays.stream(velocity).forEach(component -> Arrays.fill(component, 0));
          fields.setVelocity(velocity);
        }
      }
      double peak =
          Arrays.stream(fields.pressure()).flatMapToDouble(Arrays::stream).max().orElse(0);
      out.say(
          "After "
              + simulation.clock().step()
              + " steps the greatest pressure is "
              + machine.comm().max(peak));
    }
  }
}
