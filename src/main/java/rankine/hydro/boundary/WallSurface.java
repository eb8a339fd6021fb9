package rankine.hydro.boundary;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.ObjectIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.MemoryScope;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.SurfaceKernel;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.BoundaryFace;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;

/**
 * The curved walls as they lay at t = 0: segments or triangles between the nodes, with the nodes'
 * normals blended over them. Normals from the moving mesh would let a shock crumple a wall. Each
 * side of an edge has its own vertices.
 *
 * <p>A rank holds only what lies near its own nodes, and fetches more as they slide. On a periodic
 * mesh that includes the walls' images.
 */
final class WallSurface implements AutoCloseable {
  /** How much further than foreseen a node may slide in an attempt, in facets' lengths. */
  private static final int RINGS = 8;

  /** Laid out as {@link WallAreas#directions}: the normals now, and then those ahead. */
  final Vector normals;

  private final Machine machine;
  private final int dimension;
  private final int slots;
  private final Stage stage;

  private final boolean fetchesMore;
  private final List<Query> queries = new ArrayList<>();
  private final NearFacets near;

  private final DoubleArray reaches;
  private final Runnable measureReach;
  private final PassKernels kernels;

  /** How far round its nodes' first places each rank holds the walls, in its own units. */
  private double radius;

  private MemoryScope scope;
  private SurfaceKernel search;

  private record Query(int row, double[] vertex, int slot, double[] drift) {}

  /** Collective. */
  WallSurface(Faces boundary, WallNodes walls, RowPasses rows, int sides, Stage stage) {
    this.stage = stage;
    machine = boundary.machine();
    dimension = boundary.dimension();
    normals = rows.compact(2 * dimension * sides);
    slots = sides * normals.local().stride();
    int[][] tiles = BoundaryFace.facets(boundary.spaces());
    fetchesMore = machine.comm().size() > 1 || !boundary.spaces().periods().isEmpty();
    int[] turning = walls.turningFaces();
    double[][] facets = new double[turning.length * tiles.length][];
    machine
        .team()
        .forEach(
            turning.length,
            k -> {
              double[][] vertices = vertices(boundary, walls, turning[k]);
              for (int tile = 0; tile < tiles.length; tile++) {
                double[] facet = new double[tiles[tile].length * SurfaceKernel.VERTEX];
                for (int corner = 0; corner < tiles[tile].length; corner++) {
                  System.arraycopy(
                      vertices[tiles[tile][corner]],
                      0,
                      facet,
                      corner * SurfaceKernel.VERTEX,
                      SurfaceKernel.VERTEX);
                }
                facets[k * tiles.length + tile] = facet;
              }
            });
    double[][] origins = new double[rows.rows.length][2 * dimension + 1];
    for (int place = 0; place < origins.length; place++) {
      WallNode node = Objects.requireNonNull(walls.nodes[rows.rows[place]]);
      for (int side = 0; side < node.sides().size(); side++) {
        if (walls.source(node, side) == WallNodes.Source.SURFACE) {
          WallNode.Side own = node.sides().get(side);
          double[] drift =
              Arrays.copyOf(
                  own.contacts().getFirst().condition().velocity().stream()
                      .mapToDouble(each -> each.at(new double[0]))
                      .toArray(),
                  3);
          queries.add(
              new Query(
                  node.row(),
                  vertex(boundary, node, node.row(), own.normal()),
                  side * normals.local().stride() + place,
                  drift));
          origins[place] =
              SmallMatrices.flat(
                  boundary.position(node.row()), Arrays.copyOf(drift, dimension), new double[] {1});
        }
      }
    }
    near =
        new NearFacets(
            machine.comm(),
            FacetImages.of(boundary),
            List.of(facets),
            queries.stream().map(Query::vertex).toList());
    kernels = rows.passes.kernels;
    reaches = rows.passes.array(1);
    measureReach =
        !fetchesMore
            ? () -> {}
            : rows.passes.add("reach", pass -> measureReach(pass, rows, origins));
    scope = machine.device().scope();
    search = fetch(0);
  }

  private static double[][] vertices(Faces boundary, WallNodes walls, int face) {
    int[] rows = walls.walls.get(face).rows();
    double[][] vertices = new double[rows.length][];
    for (int at = 0; at < rows.length; at++) {
      vertices[at] =
          vertex(boundary, walls.nodes[rows[at]], rows[at], walls.contacts[face][at].normal());
    }
    return vertices;
  }

  /** A node's copies on several faces and ranks have the same bits, and so are one vertex. */
  private static double[] vertex(
      Faces boundary, @Nullable WallNode node, int row, double[] normal) {
    double[] vertex = Arrays.copyOf(boundary.position(row), SurfaceKernel.VERTEX);
    double[] held = node == null ? normal : node.sides().get(node.sideOf(normal)).normal();
    // A corner at rest has no side for each of its walls.
    boolean isOwn = node != null && node.isCorner() && !node.isDriven();
    System.arraycopy(isOwn ? normal : held, 0, vertex, 3, normal.length);
    return vertex;
  }

  /** From the facet's first corner to another. */
  private static double[] edge(double[] facet, int corner) {
    int at = Math.min(corner * SurfaceKernel.VERTEX, facet.length - SurfaceKernel.VERTEX);
    return new double[] {facet[at] - facet[0], facet[at + 1] - facet[1], facet[at + 2] - facet[2]};
  }

  /** How far each node is from its first place on the wall, and may get in the attempt. */
  private void measureReach(PassBuilder pass, RowPasses rows, double[][] origins) {
    Tensor x = rows.gatherWhole(pass, () -> stage.position);
    Tensor v = rows.gatherWhole(pass, () -> stage.velocity);
    Tensor first =
        pass.array(
            rows.passes.table(2 * dimension + 1, place -> origins[place]),
            RowPasses.fields(2 * dimension + 1));
    Tensor time = pass.scalar(() -> stage.start);
    Tensor length = pass.scalar(() -> stage.length);
    Tensor reach = pass.array(reaches, RowPasses.fields(1));
    pass.each(
        at -> {
          Expr[] own = at.fields(first);
          Expr[] moved =
              Expr.vector(
                  dimension,
                  c -> at.get(x.field(c)).minus(own[dimension + c].fma(at.get(time), own[c])));
          Expr[] sliding =
              Expr.vector(dimension, c -> at.get(v.field(c)).minus(own[dimension + c]));
          Expr far =
              Expr.dot(sliding, sliding).sqrt().fma(at.get(length), Expr.dot(moved, moved).sqrt());
          at.set(
              reach,
              Expr.ifLess(
                  far, Expr.of(Double.MAX_VALUE), far.times(own[2 * dimension]), Expr.ZERO));
        });
  }

  /** Makes sure that every rank holds what the searches of the attempt may visit. Collective. */
  void cover() {
    if (fetchesMore) {
      measureReach.run();
      double reach =
          machine.comm().max(queries.isEmpty() ? 0 : kernels.largest(reaches) / near.unit());
      if (2 * reach + RINGS > radius) {
        scope.close();
        scope = machine.device().scope();
        search = fetch(reach);
      }
    }
  }

  /**
   * A walk only comes nearer to its node, so it stays within twice the reach of its start. All
   * ranks fetch for the greatest reach, and for twice what they need, so that a run has few
   * fetches. Collective.
   */
  private SurfaceKernel fetch(double reach) {
    radius = 2 * (2 * reach + RINGS);
    SurfaceKernel.Table table = table(near.within(radius));
    return scope.within(() -> machine.device().surfaceKernel(table));
  }

  /** A ring lists its facets in the order of their hashes, which is the same on all ranks. */
  private SurfaceKernel.Table table(List<double[]> facets) {
    int count = facets.size();
    ObjectIntHashMap<DoubleArrayList> numbers = new ObjectIntHashMap<>();
    DoubleArrayList vertices = new DoubleArrayList();
    int[] corners = new int[3 * count];
    double[] gradients = new double[SurfaceKernel.FACET * count];
    long[] order = new long[count];
    for (int k = 0; k < count; k++) {
      double[] facet = facets.get(k);
      for (int corner = 0; corner < 3; corner++) {
        int at = Math.min(corner, dimension - 1) * SurfaceKernel.VERTEX;
        DoubleArrayList vertex =
            DoubleArrayList.from(Arrays.copyOfRange(facet, at, at + SurfaceKernel.VERTEX));
        int slot = numbers.indexOf(vertex);
        corners[3 * k + corner] =
            numbers.indexExists(slot) ? numbers.indexGet(slot) : numbers.size();
        if (!numbers.indexExists(slot)) {
          numbers.indexInsert(slot, vertex, numbers.size());
          vertices.add(vertex.buffer);
        }
      }
    }
    machine
        .team()
        .forEach(
            count,
            k -> {
              System.arraycopy(
                  gradients(facets.get(k)),
                  0,
                  gradients,
                  SurfaceKernel.FACET * k,
                  SurfaceKernel.FACET);
              order[k] = (long) Arrays.hashCode(facets.get(k)) << Integer.SIZE | k;
            });
    Arrays.sort(order);
    int[] starts = new int[numbers.size() + 1];
    int[] rings = new int[dimension * count];
    for (int k = 0; k < rings.length; k++) {
      starts[corners[k / dimension * 3 + k % dimension]]++;
    }
    for (int vertex = 1; vertex < starts.length; vertex++) {
      starts[vertex] += starts[vertex - 1];
    }
    for (int k = 0; k < rings.length; k++) {
      int facet = (int) order[k / dimension];
      rings[--starts[corners[3 * facet + k % dimension]]] = facet;
    }
    return new SurfaceKernel.Table(
        vertices.toArray(),
        starts,
        rings,
        corners,
        gradients,
        queries.stream()
            .flatMapToInt(
                query ->
                    IntStream.of(
                        query.row, numbers.get(DoubleArrayList.from(query.vertex)), query.slot))
            .toArray(),
        queries.stream().flatMapToDouble(query -> Arrays.stream(query.drift)).toArray());
  }

  /** Of the second and third barycentric coordinate of a point's projection on the facet. */
  private double[] gradients(double[] facet) {
    double[] b = edge(facet, 1);
    double bb = SmallMatrices.dot(b, b);
    if (dimension == 2) {
      return Arrays.copyOf(SmallMatrices.scaled(1 / bb, b), SurfaceKernel.FACET);
    }
    double[] c = edge(facet, 2);
    double bc = SmallMatrices.dot(b, c);
    double cc = SmallMatrices.dot(c, c);
    double scale = 1 / (bb * cc - bc * bc);
    double[] both = new double[SurfaceKernel.FACET];
    for (int axis = 0; axis < 3; axis++) {
      both[axis] = scale * (cc * b[axis] - bc * c[axis]);
      both[3 + axis] = scale * (bb * c[axis] - bc * b[axis]);
    }
    return both;
  }

  /** Renews the {@link #normals} for the stage, and with a lead above zero also those ahead. */
  void search(double lead) {
    search.normals(
        stage.position.local(),
        stage.velocity.local(),
        stage.time(),
        lead,
        new DeviceVector(normals.local().data(), 2 * dimension, slots, slots, slots));
  }

  @Override
  public void close() {
    scope.close();
  }
}
