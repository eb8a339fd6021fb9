package rankine.hydro.boundary;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.device.cpu.HostProgram;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.device.kernel.Projectors;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.linalg.Machine;
import rankine.physics.formula.Profile;

/**
 * What a case's walls hold at t = 0, as components of the spaces where they can, and else as
 * projectors.
 */
final class WallSetup {
  /** A projector this near to a diagonal one holds components, which costs nothing. */
  private static final double ALONG_AXES = 1e-12;

  final WallConstraints constraints;
  final Optional<MovingWalls> moving;

  private final Faces boundary;
  private final WallNodes nodes;
  private final int dimension;

  /**
   * From a node's normals and its gaps g: its projector, and the change of velocity that closes the
   * gaps.
   */
  private final HostProgram frame;

  /** Gives the spaces the held components. Collective. */
  WallSetup(Faces boundary, HydroSettings settings, Stage stage) {
    this.boundary = boundary;
    Machine machine = boundary.machine();
    Spaces spaces = boundary.spaces();
    dimension = spaces.dimension();
    nodes = new WallNodes(boundary);
    frame = frame(dimension);
    List<WallNode> all = nodes.stream().toList();
    double[][] frames = frames(all, (_, _) -> 0);
    byte[] held = new byte[spaces.rows()];
    byte[] ofForce = new byte[held.length];
    nodes.fixed.stream().forEach(row -> ofForce[row] = held[row] = (byte) ((1 << dimension) - 1));
    IntArrayList projected = new IntArrayList();
    DoubleArrayList entries = new DoubleArrayList();
    BitSet pinned = new BitSet();
    for (int k = 0; k < all.size(); k++) {
      WallNode node = all.get(k);
      boolean turns = nodes.turns(node);
      if ((turns && !node.isCorner()) || !followsAxes(frames, k)) {
        projected.add(node.row());
        for (int entry = 0; entry < dimension * dimension; entry++) {
          entries.add(frames[entry][k]);
        }
      } else {
        held[node.row()] = heldComponents(frames, k);
        // A piston's work needs the force across it.
        ofForce[node.row()] = node.isDriven() ? 0 : held[node.row()];
      }
      pinned.set(node.row(), node.isDriven() && (turns || varies(node)));
    }
    spaces.replaceWalls(held, ofForce);
    entries.resize(entries.size() + dimension * dimension);
    Projectors projectors =
        new Projectors(projected.toArray(), machine.device().doubles(entries.toArray()));
    int[] steered =
        all.stream()
            .filter(node -> node.isDriven() || nodes.turns(node))
            .mapToInt(WallNode::row)
            .toArray();
    double[] counts = {
      projected.size(),
      steered.length,
      (double) all.stream().filter(node -> nodes.turns(node) && !node.isDriven()).count()
    };
    machine.comm().allReduce(counts, counts.length, Communicator.Reduction.MAX);
    moving =
        counts[1] == 0
            ? Optional.empty()
            : Optional.of(
                new MovingWalls(
                    boundary,
                    nodes,
                    new RowPasses(machine, spaces, Arrays.stream(steered)),
                    projectors,
                    settings,
                    stage));
    constraints =
        new WallConstraints(
            counts[0] == 0
                ? Optional.empty()
                : Optional.of(machine.device().wallKernels(projectors)),
            moving.filter(_ -> counts[2] > 0).map(walls -> walls),
            pinned);
  }

  private static HostProgram frame(int size) {
    Expr[][] normals = new Expr[size][];
    Arrays.setAll(normals, side -> Expr.vector(size, c -> Expr.input(side * size + c)));
    NormalFrame frame = NormalFrame.of(normals);
    Expr[] change = frame.shortest(Expr.vector(size, side -> Expr.input(size * size + side)));
    return new HostProgram(
        Program.of(Stream.concat(Arrays.stream(frame.projector()), Arrays.stream(change)).toList()),
        size * (size + 1));
  }

  /** The results of {@link #frame}, by result and node. */
  private double[][] frames(List<WallNode> all, ToDoubleBiFunction<WallNode, WallNode.Side> gap) {
    double[][] table = new double[dimension * (dimension + 1)][all.size()];
    for (int k = 0; k < all.size(); k++) {
      for (int side = 0; side < all.get(k).sides().size(); side++) {
        WallNode.Side own = all.get(k).sides().get(side);
        for (int c = 0; c < dimension; c++) {
          table[side * dimension + c][k] = own.normal()[c];
        }
        table[dimension * dimension + side][k] = gap.applyAsDouble(all.get(k), own);
      }
    }
    frame.new Worker().evaluate(table, all.size(), table);
    return table;
  }

  private boolean followsAxes(double[][] frames, int node) {
    for (int entry = 0; entry < dimension * dimension; entry++) {
      if (entry % (dimension + 1) != 0 && Math.abs(frames[entry][node]) > ALONG_AXES) {
        return false;
      }
    }
    return true;
  }

  private byte heldComponents(double[][] frames, int node) {
    int bits = 0;
    for (int c = 0; c < dimension; c++) {
      bits |= frames[c * (dimension + 1)][node] < 0.5 ? 1 << c : 0;
    }
    return (byte) bits;
  }

  private static boolean varies(WallNode node) {
    return node.sides().stream()
        .flatMap(side -> side.contacts().stream())
        .flatMap(contact -> contact.condition().velocity().stream())
        .anyMatch(Profile::varies);
  }

  /**
   * Gives a first velocity, whose held components are zero, the walls' normal velocities.
   * Collective.
   */
  void impose(double[][] velocities) {
    byte[] held = boundary.spaces().restriction().fixed();
    List<WallNode> all =
        nodes.stream().filter(node -> node.isDriven() || held[node.row()] == 0).toList();
    String[] complaint = {""};
    double[][] frames =
        frames(
            all,
            (node, side) -> {
              double[] event = Arrays.copyOf(boundary.position(node.row()), dimension + 1);
              double gap = 0;
              for (WallNode.Contact contact : side.contacts()) {
                List<Profile> wall = contact.condition().velocity();
                for (int c = 0; c < dimension; c++) {
                  gap +=
                      side.normal()[c]
                          * ((wall.isEmpty() ? 0 : wall.get(c).at(event))
                              - velocities[c][node.row()]);
                }
                if (!Double.isFinite(gap) && complaint[0].isEmpty()) {
                  complaint[0] = FormulaFaults.complaint(wall, event);
                }
              }
              return gap / side.contacts().size();
            });
    boundary.machine().comm().refuse(complaint[0]);
    for (int k = 0; k < all.size(); k++) {
      for (int c = 0; c < dimension; c++) {
        velocities[c][all.get(k).row()] += frames[dimension * dimension + c][k];
      }
    }
  }
}
