package rankine.hydro.remap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.ZoneCompiler;
import rankine.fem.assembly.PartialAssembly;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.Programs;
import rankine.hydro.Remapping;
import rankine.hydro.State;
import rankine.hydro.boundary.WallConstraints;
import rankine.hydro.mass.JacobiSolver;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.mesh.MeshPlan;
import rankine.mesh.partition.Metis;
import rankine.mesh.partition.Partitioner;
import rankine.physics.Material;
import rankine.physics.Physics;
import rankine.physics.Viscosity;
import rankine.physics.ZoneLaws;
import rankine.physics.burn.ProgrammedBurn;
import rankine.physics.eos.StiffenedGas;
import rankine.physics.mixture.MixedFields;
import rankine.physics.strength.Solids;

/** A rank's remap with a state on a bent mesh, which it sets up and reads in plain arithmetic. */
final class Rig implements AutoCloseable {
  private static final ConjugateGradient.Stop STOP = new ConjugateGradient.Stop(1e-14, 2000);

  final Spaces spaces;
  final Vector first;
  final State state;
  final Mixture mixture;
  final Remap remap;
  private final PartialAssembly assembly;
  private final FieldValues fields = new FieldValues();
  private final Trial trial;
  private final Filling filling;

  Rig(Machine machine, Trial trial, Filling filling, UnaryOperator<double[]> bend) {
    this.trial = trial;
    this.filling = filling;

    MeshPlan plan = trial.plan();
    ZoneCompiler compiler =
        machine
            .device()
            .compile(Programs.of(2, trial.orders(), plan.dimension()), plan.zones().longValue());
    spaces =
        new Spaces(
            Partitioner.partition(plan, machine.comm(), Metis::find, Machines.SILENT),
            trial.orders(),
            compiler.batching(),
            machine.comm(),
            machine.team());
    if (!trial.walled()) {
      spaces.replaceWalls(new byte[spaces.rows()], new byte[spaces.rows()]);
    }
    Layout nodal = spaces.continuousLayout(machine);
    assembly =
        new PartialAssembly(
            compiler.bind(spaces.restriction(), spaces::curve), new Halo(nodal, spaces.shared()));
    first = nodal.vector();
    first.write(spaces.nodePositions(machine.team()));
    state = new State(nodal.vector(), nodal.vector(), spaces.localLayout(machine).vector());
    state.position().write(mapped(first.read(), bend));
    double[][] velocity = mapped(state.position().read(), filling.velocity());
    spaces.constrain(velocity);
    state.velocity().write(velocity);
    DoubleArray masses =
        machine
            .device()
            .doubles(spaces.batching().length(spaces.zoneCount(), spaces.shape().points()));
    ZoneLaws laws = new ZoneLaws(List.of(new StiffenedGas()));
    Physics physics =
        new Physics(
            trial.symmetry(),
            Viscosity.NONE,
            laws,
            new double[plan.dimension()],
            _ -> Expr.ZERO,
            List.of(),
            ProgrammedBurn.NONE,
            Solids.NONE);
    fields.put(
        laws.field(),
        machine.device().doubles(spaces.batching().length(spaces.zoneCount(), laws.parameters())));
    mixture = new Mixture(spaces, physics, filling.gases(), false, first, masses, fields);
    remap = remap(WallConstraints.none());
    Filler.withRegions(mixture, fill(), Map.of());
    remap.derive(state);
  }

  Remap remap(WallConstraints walls) {
    JacobiSolver solver =
        JacobiSolver.of(
            first.layout(),
            assembly.halo(),
            assembly.kernels().mass(mixture.masses),
            first.layout().withComponents(1).vector(),
            Optional.empty(),
            STOP);
    return new Remap(
        mixture,
        assembly,
        new Remapping(Remapping.Target.SMOOTH, 1, true),
        new Remap.Boundary(walls, false, Optional.empty()),
        solver);
  }

  private static double[][] mapped(double[][] points, UnaryOperator<double[]> map) {
    double[][] images = new double[points.length][points[0].length];
    for (int row = 0; row < images[0].length; row++) {
      double[] image = map.apply(column(points, row));
      for (int c = 0; c < image.length; c++) {
        images[c][row] = image[c];
      }
    }
    return images;
  }

  private static double[] column(double[][] table, int index) {
    return Arrays.stream(table).mapToDouble(row -> row[index]).toArray();
  }

  private static double[] at(double[][][] tables, int item, int zone) {
    return Arrays.stream(tables).mapToDouble(table -> table[item][zone]).toArray();
  }

  private void sweep(Consumer<ZoneBlock> body) {
    new HostSweep(spaces, first.layout().machine().team()).run(body);
  }

  private double[][] volumes(ZoneBlock block, double[][][] nodes) {
    return block.product(
        block.volumes(spaces.rule(), nodes),
        block.evaluate(block.apply(spaces.rule().values(), nodes), trial.symmetry()::weight));
  }

  /** Writes the masses and the energy, and returns the zones' materials. */
  private int[] fill() {
    double[][] position = state.position().read();
    double[] masses = new double[(int) mixture.masses.length()];
    double[] energy = new double[state.energy().layout().rows()];
    int[] materials = new int[spaces.zoneCount()];
    int l2Dofs = spaces.shape().l2Dofs();
    sweep(
        block -> {
          double[][][] nodes = block.gather(position);
          double[][][] places = block.apply(spaces.element().toLocalPoints(), nodes);
          double[][] density = block.table(l2Dofs);
          double[][] specific = block.table(l2Dofs);
          for (int zone = 0; zone < block.count(); zone++) {
            double[] centre = new double[nodes.length];
            for (int node = 0; node < nodes[0].length; node++) {
              centre = SmallMatrices.plus(centre, 1.0 / nodes[0].length, at(nodes, node, zone));
            }
            materials[block.first() + zone] = filling.material().applyAsInt(centre);
            Material gas = filling.gases().get(materials[block.first() + zone]);
            for (int i = 0; i < l2Dofs; i++) {
              density[i][zone] = filling.density().at(at(places, i, zone), centre);
              double pressure = filling.pressure().at(at(places, i, zone), centre);
              specific[i][zone] = gas.energy(density[i][zone], pressure);
            }
          }
          double[][] atPoints = block.apply(spaces.rule().localValues(), density);
          block.write(block.product(volumes(block, nodes), atPoints), masses, 0);
          block.write(specific, energy, 0);
        });
    mixture.masses.write(0, masses, masses.length);
    state.energy().write(new double[][] {energy});
    return materials;
  }

  static double[] read(DoubleArray array) {
    double[] values = new double[(int) array.length()];
    array.read(0, values, values.length);
    return values;
  }

  List<Sample> samples() {
    List<Sample> samples = Collections.synchronizedList(new ArrayList<>());
    int points = spaces.shape().points();
    double[][] position = state.position().read();
    double[][] velocity = state.velocity().read();
    double[] energy = state.energy().read()[0];
    int count = mixture.materials.size();
    boolean mixed = count > 1;
    List<double[]> arrays = new ArrayList<>(List.of(read(mixture.masses), read(mixture.offsets)));
    mixture.mixed.ifPresent(
        zones ->
            arrays.addAll(
                List.of(
                    zones.masses().read(),
                    zones.parts().read(),
                    read(fields.array(MixedFields.STATE)))));
    sweep(
        block -> {
          double[][][] nodes = block.gather(position);
          double[][][] x = block.apply(spaces.rule().values(), nodes);
          double[][][] v = block.apply(spaces.rule().values(), block.gather(velocity));
          double[][] volume = volumes(block, nodes);
          double[][] e =
              block.apply(spaces.rule().localValues(), block.read(energy, spaces.shape().l2Dofs()));
          double[][] mass = block.read(arrays.get(0), points);
          double[][] offset = block.read(arrays.get(1), points);
          double[][] parts = mixed ? block.read(arrays.get(2), count * points) : mass;
          double[][] fractions = mixed ? block.read(arrays.get(3), (2 * count + 1) * points) : mass;
          double[][] closed = mixed ? block.read(arrays.get(4), 3 * points) : mass;
          for (int k = 0; k < block.count() * points; k++) {
            int z = k / points;
            int q = k % points;
            double specific = e[q][z] + offset[q][z];
            double[] shares =
                IntStream.range(0, count)
                    .mapToDouble(l -> mixed ? fractions[l * points + q][z] : 1)
                    .toArray();
            int most =
                IntStream.range(0, count)
                    .boxed()
                    .max(Comparator.comparingDouble(l -> shares[l]))
                    .orElseThrow();
            samples.add(
                new Sample(
                    at(x, q, z),
                    at(v, q, z),
                    volume[q][z],
                    mass[q][z],
                    IntStream.range(0, count).mapToDouble(l -> parts[l * points + q][z]).toArray(),
                    shares,
                    specific,
                    mixed && closed[MixedFields.SOUND_SPEED * points + q][z] >= 0
                        ? closed[q][z]
                        : mixture
                            .materials
                            .get(most)
                            .pressure(mass[q][z] / volume[q][z], specific)));
          }
        });
    return samples;
  }

  /** Compares the diagonals, the moments and Mv g with sums on the host. Collective. */
  void checkDerived() {
    double[] masses = read(mixture.masses);
    ZoneMap toNodes = spaces.rule().values().transposed();
    ZoneMap toL2Dofs = spaces.rule().localValues().transposed();

    int nodes = spaces.shape().nodes();
    int l2Dofs = spaces.shape().l2Dofs();
    assertClose(tested(toL2Dofs, l2Dofs, masses), mixture.moments.read()[0]);
    assertClose(
        inverted(tested(toL2Dofs.squared(), l2Dofs, masses)), read(mixture.localInverseDiagonal));
    assertClose(
        inverted(spaces.assemble(tested(toNodes.squared(), nodes, masses))),
        mixture.inverseDiagonal.read()[0]);
    double[] gravity = {2, -3, 5};
    double[] rowMasses = spaces.assemble(tested(toNodes, nodes, masses));
    double[][] weight = new double[spaces.dimension()][];
    Arrays.setAll(weight, c -> SmallMatrices.scaled(gravity[c], rowMasses));
    Vector whole = first.layout().vector();
    Vector free = first.layout().vector();
    remap.weigh(gravity, whole, free);
    assertClose(SmallMatrices.flat(weight), SmallMatrices.flat(whole.read()));
    spaces.constrain(weight);
    assertClose(SmallMatrices.flat(weight), SmallMatrices.flat(free.read()));
  }

  private double[] tested(ZoneMap map, int items, double[] masses) {
    double[] sums = new double[(int) spaces.batching().length(spaces.zoneCount(), items)];
    sweep(
        block ->
            block.write(block.apply(map, block.read(masses, spaces.shape().points())), sums, 0));
    return sums;
  }

  private static double[] inverted(double[] values) {
    return Arrays.stream(values).map(value -> value == 0 ? 0 : 1 / value).toArray();
  }

  private static void assertClose(double[] expected, double[] found) {
    assertArrayEquals(expected, found, 1e-13 * SmallMatrices.norm(expected));
  }

  @Override
  public void close() {
    remap.close();
    assembly.close();
  }
}
