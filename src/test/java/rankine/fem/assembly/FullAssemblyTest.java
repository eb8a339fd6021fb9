package rankine.fem.assembly;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.StateFields;
import rankine.fem.basis.Orders;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.space.Spaces;
import rankine.linalg.DistributedMatrix;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.linalg.Vector;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.partition.Partitioner;
import rankine.mesh.topology.SimplexBoxes;
import rankine.physics.Physics;
import rankine.physics.PointPhysics;
import rankine.physics.Problems;
import rankine.physics.Viscosity;
import rankine.physics.ZoneLaws;

/** The assembled operators on the unit box, against what calculus says of them. */
class FullAssemblyTest {
  /** A gas of density 1, γ = 1.4 and e = 2.5 (1 + x), so that p = 1 + x. */
  private static final class Box implements AutoCloseable {
    final Machine machine;
    final Spaces spaces;
    final FullAssembly assembly;
    final double[][] x;
    final DoubleArray weights;
    final Vector energy;

    Box(Machine machine, BaseMesh base, int degree) {
      this.machine = machine;
      Orders orders = new Orders(degree, Math.max(1, degree - 1), 2 * degree + 1);
      MeshPlan plan = new MeshPlan(base, degree < 4 ? 1 : 0, 0, new Partitioning.Graph());
      spaces =
          new Spaces(
              Partitioner.partition(plan, machine.comm(), Optional::empty, Machines.SILENT),
              orders,
              ChunkPlan.BATCHING,
              machine.comm(),
              machine.team());
      PointPhysics physics =
          new PointPhysics(
              Physics.of(Problems.numbered(1, 1), base.dimension()).with(Viscosity.NONE),
              degree,
              false,
              0);
      // Five zones leave the last chunk short.
      ChunkPlan chunking =
          new ChunkPlan(new FieldProgram(spaces.shape(), physics.function(), List.of()), 5);
      assembly =
          new FullAssembly(
              machine,
              spaces,
              chunking,
              machine.device().compile(chunking.pointProgram(), 0).get());
      x = spaces.nodePositions(machine.team());
      energy = spaces.localLayout(machine).vector();
      HostSweep sweep = new HostSweep(spaces, machine.team());
      HostSweep.Output volumes = sweep.output(machine.device(), spaces.shape().points());
      HostSweep.Output energies = sweep.output(energy.local().data(), spaces.shape().l2Dofs());
      sweep.run(
          block -> {
            volumes.put(block, block.volumes(spaces.rule(), block.gather(x)));
            energies.put(
                block,
                block.evaluate(
                    block.apply(spaces.element().toLocalPoints(), block.gather(x)),
                    at -> 2.5 * (1 + at[0])));
          });
      weights = volumes.array();
      double[] parameters = new double[ZoneLaws.IDEAL_GAS.parameters() * spaces.zoneCount()];
      Arrays.fill(parameters, 1.4);
      DeviceVector position = continuous(x).local();
      assembly.update(
          new FieldValues()
              .put(StateFields.POSITION, position)
              .put(StateFields.ENERGY, energy.local())
              .put(StateFields.MASS, weights)
              .put(ZoneLaws.IDEAL_GAS.field(), machine.device().doubles(parameters)));
    }

    Vector continuous(double[][] values) {
      Vector vector = spaces.continuousLayout(machine).vector();
      vector.write(values);
      return vector;
    }

    /** The field whose components are one function of their own coordinates. */
    Vector field(DoubleUnaryOperator function) {
      return continuous(
          Arrays.stream(x)
              .map(axis -> Arrays.stream(axis).map(function).toArray())
              .toArray(double[][]::new));
    }

    double sum(Vector local) {
      return machine.comm().sum(Arrays.stream(local.read()[0]).sum());
    }

    @Override
    public void close() {
      assembly.close();
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "cpu, 1, false, 1, 3",
    "cpu1, 3, false, 3, 2",
    "cpu, 1, true, 2, 6",
    "cpu2, 3, true, 2, 2",
    "cpu, 2, true, 3, 3",
    "cpu1, 7, true, 3, 6",
    "cuda, 1, false, 2, 3",
    "cuda, 1, true, 3, 2",
    "cuda, 1, true, 3, 6"
  })
  void operatorsAreExactAndAdjoint(
      String device, int ranks, boolean simplex, int dimension, int degree) {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    BaseMesh base =
        simplex
            ? SimplexBoxes.shuffled(dimension, degree)
            : new BoxMesh(
                LongStream.rangeClosed(1, dimension).toArray(),
                DoubleStream.generate(() -> 1).limit(dimension).toArray());
    Machines.onRanks(
        ranks,
        device,
        ranks == 1 ? 2 : 1,
        machine -> {
          try (Box box = new Box(machine, base, degree)) {
            checkForce(box);
            checkVelocityMass(box);
            checkEnergyMass(box);
          }
          return 0;
        });
  }

  private static void checkForce(Box box) {
    Vector force = box.field(_ -> 0);
    Vector work = box.energy.layout().vector();
    // ∫ (1 + x) div v, with v = (x², y², z²).
    Vector square = box.field(x -> x * x);
    box.assembly.force(force, square, work);
    double exact = 5.0 / 3 + 1.5 * (box.spaces.dimension() - 1);
    assertEquals(exact, force.dot(square), 1e-11);
    assertEquals(-exact, box.sum(work), 1e-11);

    Vector rough = box.field(x -> Math.sin(100 * x));
    box.assembly.work(rough, work);
    assertEquals(-force.dot(rough), box.sum(work), 1e-11);
  }

  private static void checkVelocityMass(Box box) {
    FreeUnknowns unknowns = box.assembly.freeComponents();
    Vector bubble = box.field(x -> x * (1 - x));
    Vector free = unknowns.layout().vector();
    Vector product = unknowns.layout().vector();
    unknowns.take(bubble, free);
    try (DistributedMatrix mass =
        new DistributedMatrix(box.machine, box.assembly.mass(unknowns, box.weights), 1)) {
      mass.multiply(free, product);
    }
    double exact = box.spaces.dimension() / 30.0;
    assertEquals(exact, free.dot(product), 1e-13);
    assertEquals(
        exact,
        box.machine.comm().sum(box.assembly.weightedSquare(box.weights, bubble, box.field(_ -> 0))),
        1e-13);

    Vector back = box.field(_ -> 7);
    unknowns.give(free, back);
    for (int c = 0; c < box.x.length; c++) {
      assertArrayEquals(bubble.read()[c], back.read()[c], 1e-15);
    }
  }

  /** With v = x, Me⁻¹ Fᵀ v = -d p. */
  private static void checkEnergyMass(Box box) {
    Vector rate = box.energy.layout().vector();
    box.assembly.work(box.field(x -> x), rate);
    Assembly.LocalMass mass = box.assembly.localMass(box.weights, rate.local().data());
    mass.prepare();
    mass.solve(rate, 1e-14);
    assertArrayEquals(
        Arrays.stream(box.energy.read()[0]).map(e -> -0.4 * box.spaces.dimension() * e).toArray(),
        rate.read()[0],
        1e-9);
  }
}
