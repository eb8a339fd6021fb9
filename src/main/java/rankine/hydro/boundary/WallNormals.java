package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.RowPasses;
import rankine.hydro.boundary.WallNodes.Source;

/**
 * The present normals of the walls' nodes that turn or are driven, for the passes over those nodes.
 */
final class WallNormals implements AutoCloseable {
  /** The most that any of the nodes has. */
  final int sides;

  private final int dimension;
  private final RowPasses rows;
  private final @Nullable WallAreas areas;
  private final @Nullable WallAreas areasAhead;
  private final @Nullable WallSurface surface;

  /**
   * By side: a constant normal or zero, and whether the mesh gives the normal, and whether it
   * turns.
   */
  private final DoubleArray table;

  /** The normals as one pass reads them. */
  final class View {
    private final Tensor own;
    private final @Nullable Tensor[] ofMesh = new Tensor[2];
    private final @Nullable Tensor ofSurface;

    View(PassBuilder pass) {
      own = pass.array(table, RowPasses.fields(sides * (dimension + 2)));
      ofMesh[0] = areas == null ? null : rows.gather(pass, areas.directions);
      ofMesh[1] = areasAhead == null ? null : rows.gather(pass, areasAhead.directions);
      ofSurface = surface == null ? null : rows.gather(pass, surface.normals);
    }

    /** By side and component: across which the nodes may not move, now or ahead. */
    Expr[][] normals(Iteration at, boolean ahead) {
      int when = ahead ? 1 : 0;
      return bySide(
          at,
          side ->
              Expr.axpy(
                  flag(at, side, 0),
                  vector(at, ofMesh[when], 0, side),
                  vector(at, ofSurface, when, side)));
    }

    /** By side and component: along which the walls take up the force. */
    Expr[][] pushes(Iteration at) {
      return bySide(
          at,
          side ->
              Expr.axpy(
                  flag(at, side, 1), vector(at, ofMesh[0], 0, side), vector(at, null, 0, side)));
    }

    private Expr[][] bySide(Iteration at, IntFunction<Expr[]> turning) {
      Expr[][] all = new Expr[sides][];
      Arrays.setAll(
          all,
          side -> {
            Expr[] constant =
                Expr.vector(dimension, c -> at.get(own.field(side * (dimension + 2) + c)));
            return areas == null
                ? constant
                : Expr.axpy(Expr.ONE, NormalFrame.unit(turning.apply(side)), constant);
          });
      return all;
    }

    private Expr flag(Iteration at, int side, int which) {
      return at.get(own.field(side * (dimension + 2) + dimension + which));
    }

    private Expr[] vector(Iteration at, @Nullable Tensor bySide, int when, int side) {
      return Expr.vector(
          dimension,
          c ->
              bySide == null
                  ? Expr.ZERO
                  : at.get(bySide.field((when * dimension + c) * sides + side)));
    }
  }

  /** With a lead, it also finds the normals that much later. Collective. */
  WallNormals(
      Faces boundary, WallNodes walls, RowPasses rows, Stage stage, @Nullable DoubleSupplier lead) {
    this.rows = rows;
    dimension = boundary.dimension();
    List<WallNode> nodes =
        Arrays.stream(rows.rows).mapToObj(row -> Objects.requireNonNull(walls.nodes[row])).toList();
    sides =
        (int)
            boundary
                .machine()
                .comm()
                .max(nodes.stream().mapToInt(node -> node.sides().size()).max().orElse(1));
    Set<Source> found = EnumSet.noneOf(Source.class);
    table =
        rows.passes.table(
            sides * (dimension + 2), place -> describe(walls, nodes.get(place), found));
    Communicator comm = boundary.machine().comm();
    boolean hasMesh = comm.max(found.contains(Source.MESH) ? 1 : 0) > 0;
    surface =
        comm.max(found.contains(Source.SURFACE) ? 1 : 0) > 0
            ? new WallSurface(boundary, walls, rows, sides, stage)
            : null;
    areas =
        hasMesh || surface != null
            ? new WallAreas(boundary, walls, rows, sides, stage, null)
            : null;
    areasAhead =
        hasMesh && lead != null ? new WallAreas(boundary, walls, rows, sides, stage, lead) : null;
  }

  /** Notes in {@code found} which sources the node has. */
  private double[] describe(WallNodes walls, WallNode node, Set<Source> found) {
    double[] entries = new double[sides * (dimension + 2)];
    for (int side = 0, at = 0; side < node.sides().size(); side++, at += dimension + 2) {
      Source source = walls.source(node, side);
      found.add(source);
      if (source == Source.CONSTANT) {
        System.arraycopy(node.sides().get(side).normal(), 0, entries, at, dimension);
      } else {
        entries[at + dimension] = source == Source.MESH ? 1 : 0;
        entries[at + dimension + 1] = 1;
      }
    }
    return entries;
  }

  Optional<WallAreas> areas() {
    return Optional.ofNullable(areas);
  }

  /** Before an attempt at a step, or a remap. Collective. */
  void begin() {
    if (surface != null) {
      surface.cover();
    }
  }

  /** For the stage, and with a lead above zero also ahead of it. Collective. */
  void measure(double lead) {
    if (areas != null) {
      areas.measure();
    }
    if (areasAhead != null && lead > 0) {
      areasAhead.measure();
    }
    if (surface != null) {
      surface.search(lead);
    }
  }

  @Override
  public void close() {
    areas().ifPresent(WallAreas::close);
    Optional.ofNullable(areasAhead).ifPresent(WallAreas::close);
    Optional.ofNullable(surface).ifPresent(WallSurface::close);
  }
}
