package rankine.hydro.remap;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import rankine.fem.basis.Orders;
import rankine.linalg.Machines;
import rankine.mesh.BaseMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.physics.Symmetry;

/**
 * Where and how a test remaps.
 *
 * @param device as {@link Machines#on} names it
 * @param walled whether the mesh's attributes hold the velocity
 */
record Trial(
    String device,
    int threads,
    int ranks,
    MeshPlan plan,
    Orders orders,
    Symmetry symmetry,
    boolean walled) {
  /** A rank's samples, or all, before and after. */
  record Result(List<Sample> before, List<Sample> after, Remap.Outcome outcome) {
    double drift() {
      return Sample.drift(before, after);
    }
  }

  static Trial of(BaseMesh mesh, int levels, int kinematic, int thermo) {
    return new Trial(
        "cpu",
        1,
        1,
        new MeshPlan(mesh, levels, 0, new Partitioning.Graph()),
        new Orders(kinematic, thermo, -1),
        Symmetry.PLANAR,
        true);
  }

  Trial on(String other, int threadCount, int rankCount) {
    return new Trial(other, threadCount, rankCount, plan, orders, symmetry, walled);
  }

  Trial turned(Symmetry other) {
    return new Trial(device, threads, ranks, plan, orders, other, walled);
  }

  Trial withoutWalls() {
    return new Trial(device, threads, ranks, plan, orders, symmetry, false);
  }

  /** One remap from the bent mesh to the first one. */
  Result back(Filling filling, UnaryOperator<double[]> bend) {
    return run(filling, bend, rig -> rig.remap.moveTo(rig.state, rig.first));
  }

  /** One remap from the bent mesh to the smooth target. */
  Result smooth(Filling filling, UnaryOperator<double[]> bend) {
    return run(filling, bend, rig -> rig.remap.apply(rig.state));
  }

  Result run(Filling filling, UnaryOperator<double[]> bend, Function<Rig, Remap.Outcome> body) {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    List<Result> parts =
        Machines.onRanks(
            ranks,
            device,
            threads,
            machine -> {
              try (Rig rig = new Rig(machine, this, filling, bend)) {
                List<Sample> before = rig.samples();
                Remap.Outcome outcome = body.apply(rig);
                return new Result(before, rig.samples(), outcome);
              }
            });
    return new Result(
        parts.stream().flatMap(part -> part.before.stream()).toList(),
        parts.stream().flatMap(part -> part.after.stream()).toList(),
        parts.getFirst().outcome);
  }
}
