package rankine.fem.assembly;

import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import rankine.device.DoubleArray;
import rankine.device.expr.Program;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneCompiler;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Orders;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;
import rankine.mesh.MeshPlan;
import rankine.mesh.partition.Partitioner;
import rankine.mesh.partition.Subdomain;

/** A program's operators on a mesh, with the means to make random data and to move it. */
class FieldBench {
  final Machine machine;
  final Spaces spaces;
  final ZoneShape shape;
  final Assembly assembly;
  final ZoneBlock block;
  private final SplittableRandom random = new SplittableRandom(7);

  FieldBench(Machine machine, MeshPlan plan, Orders orders, FieldProgram program, boolean full) {
    this.machine = machine;
    Subdomain subdomain =
        Partitioner.partition(plan, machine.comm(), Optional::empty, Machines.SILENT);
    if (full) {
      // Several chunks, the last of them short.
      ChunkPlan chunks = new ChunkPlan(program, 4);
      spaces = new Spaces(subdomain, orders, ChunkPlan.BATCHING, machine.comm(), machine.team());
      assembly =
          new FullAssembly(
              machine, spaces, chunks, machine.device().compile(chunks.pointProgram(), 1).get());
    } else {
      ZoneCompiler compiler = machine.device().compile(program, plan.zones().longValue());
      spaces = new Spaces(subdomain, orders, compiler.batching(), machine.comm(), machine.team());
      assembly =
          new PartialAssembly(
              compiler.bind(spaces.restriction(), spaces::curve),
              new Halo(spaces.continuousLayout(machine), spaces.shared()));
    }
    shape = spaces.shape();
    block = new ZoneBlock(spaces, spaces.zoneCount());
    block.moveTo(0, spaces.zoneCount());
  }

  /** Zero where walls hold it. */
  double[][] randomField() {
    double[][] field =
        Stream.generate(() -> random.doubles(spaces.rows(), -1, 1).toArray())
            .limit(spaces.dimension())
            .toArray(double[][]::new);
    spaces.constrain(field);
    return field;
  }

  double[][] randomTable(int items, double low, double high) {
    return Stream.generate(() -> random.doubles(spaces.zoneCount(), low, high).toArray())
        .limit(items)
        .toArray(double[][]::new);
  }

  double[] batched(double[][] table) {
    double[] batched = new double[(int) spaces.batching().length(spaces.zoneCount(), table.length)];
    block.write(table, batched, 0);
    return batched;
  }

  DoubleArray array(double[][] table) {
    return machine.device().doubles(batched(table));
  }

  Vector nodal(double[][] field) {
    Vector vector = spaces.continuousLayout(machine).vector();
    vector.write(field);
    return vector;
  }

  Vector local(double[][] table) {
    Vector vector = spaces.localLayout(machine).vector();
    vector.write(new double[][] {batched(table)});
    return vector;
  }

  /** Rᵀ of each component's table, with the walls' rows dropped. */
  double[][] assembled(double[][][] tables) {
    double[][] field =
        Arrays.stream(tables)
            .map(table -> spaces.assemble(batched(table)))
            .toArray(double[][]::new);
    spaces.constrain(field);
    return field;
  }

  static void add(double[][] sum, double factor, double[][] term) {
    for (int item = 0; item < sum.length; item++) {
      for (int zone = 0; zone < sum[item].length; zone++) {
        sum[item][zone] += factor * term[item][zone];
      }
    }
  }

  double[][][] evaluate(Program function, double[][][] inputs) {
    double[][][] outputs = new double[function.outputs().size()][shape.points()][block.count()];
    double[] here = new double[inputs.length];
    for (int point = 0; point < shape.points(); point++) {
      for (int zone = 0; zone < block.count(); zone++) {
        for (int k = 0; k < here.length; k++) {
          here[k] = inputs[k][point][zone];
        }
        double[] results = function.evaluate(here);
        for (int k = 0; k < results.length; k++) {
          outputs[k][point][zone] = results[k];
        }
      }
    }
    return outputs;
  }
}
