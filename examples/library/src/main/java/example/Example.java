package example;

import java.util.Optional;
import rankine.comm.Communicator;
import rankine.comm.Launch;
import rankine.comm.OpenMpi;
import rankine.comm.SingleProcess;
import rankine.device.Precision;
import rankine.fem.Orders;
import rankine.hydro.HydroSettings;
import rankine.hydro.Observer;
import rankine.hydro.Scheme;
import rankine.hydro.Simulation;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Machine;
import rankine.linalg.dense.DistributedGemm;
import rankine.linalg.dense.GemmMatrix;
import rankine.linalg.dense.GemmPlanner;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Operand;
import rankine.linalg.dense.Resources;
import rankine.linalg.dense.Triple;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.physics.Sedov;
import rankine.support.Notices;

/** Multiplies two distributed matrices and runs a Sedov blast, alone or under mpirun. */
public final class Example {
  private Example() {}

  public static void main(String[] arguments) {
    Optional<OpenMpi> mpi = Launch.detect(System.getenv()).map(OpenMpi::join);
    Communicator comm = mpi.isPresent() ? mpi.get() : new SingleProcess();
    Notices out = comm.rank() == 0 ? System.out::println : _ -> {};
    try (Machine machine = Machine.onCpu(comm, /* threads= */ 1, out)) {
      multiply(machine, out);
      blast(machine, out);
    }
    mpi.ifPresent(OpenMpi::leave);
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

  /** The run of {@code rankine -p 1 -dim 2 -rs 3 -tf 0.8}. */
  private static void blast(Machine machine, Notices out) {
    BoxMesh square = new BoxMesh(new long[] {2, 2}, new double[] {1, 1});
    MeshPlan mesh = new MeshPlan(square, 3, 0, new Partitioning.Graph());
    HydroSettings settings =
        new HydroSettings(
            new Sedov(1),
            /* imposeViscosity= */ false,
            /* originTolerance= */ 1e-12,
            new Orders(2, 1, -1),
            Scheme.CLASSICAL,
            new HydroSettings.Stepping(/* finalTime= */ 0.8, /* cfl= */ 0.5, /* maxSteps= */ -1),
            HydroSettings.Solver.DEFAULT,
            new ConjugateGradient.Stop(1e-8, 300));
    try (Simulation simulation = Simulation.of(machine, mesh, settings, out)) {
      simulation.run(Observer.NONE);
      out.say("Sedov: step " + simulation.clock().step() + ", |e| = " + simulation.energyNorm());
    }
  }
}
