package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import rankine.device.DoubleArray;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.remap.Remap;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;

/**
 * Turns the nodes that slide along curved walls. A node moves across N, the normal of the wall at
 * its present place, as normals from the moving mesh would let a shock crumple the wall. But the
 * wall takes up the force along the mesh's own ∫ φ n dS, or the pressure would draw the nodes into
 * bunches and the wall into a polygon. The two agree at t = 0, and differ later by the error of the
 * discretisation, as does the wall's work from zero.
 */
public final class CurvedWalls implements Remap.Curves, AutoCloseable {
  private final Machine machine;
  private final WallAreas areas;
  private final int dimension;
  private final WallSurface surface;
  private final BoundaryRows rows;
  private final DoubleArray projectors;

  /**
   * By slider: its place among the rows, whether this rank owns it, and each side's vertex of the
   * surface.
   */
  private final int[] places;

  private final BitSet owned = new BitSet();
  private final int[][] starts;

  /** By place: the force that the wall took up at the last stage. */
  private double[][] reactions = {};

  /** The sliders' projectors lead that array. Collective. */
  public CurvedWalls(
      Machine machine, Spaces spaces, Slip slip, double[][] positions, DoubleArray projectors) {
    this.machine = machine;
    this.projectors = projectors;
    dimension = positions.length;
    List<BoundaryFace> faces = slip.slidingFaces();
    List<double[]> facets = new ArrayList<>();
    for (BoundaryFace face : faces) {
      double[][] vertices = vertices(face, face.gather(positions), slip);
      Arrays.stream(face.facets())
          .forEach(facet -> facets.add(SmallMatrices.flat(BoundaryRows.pick(vertices, facet))));
    }
    surface = new WallSurface(machine.comm(), dimension, facets);
    rows = new BoundaryRows(machine.device(), dimension, faces, slip.slidingRows());
    areas = new WallAreas(machine, spaces, slip, positions, rows);
    places = rows.places(slip.slidingRows());
    starts = new int[places.length][];
    for (int i = 0; i < starts.length; i++) {
      Slip.Slider slider = slip.sliders.get(i);
      owned.set(i, slider.row() < spaces.continuousLayout(machine).owned());
      double[] position =
          Arrays.stream(positions).mapToDouble(component -> component[slider.row()]).toArray();
      starts[i] =
          Arrays.stream(slider.normals())
              .mapToInt(normal -> surface.number(WallSurface.vertex(position, normal)))
              .toArray();
    }
  }

  private static double[][] vertices(BoundaryFace face, double[][] points, Slip slip) {
    double[][] vertices = new double[points.length][];
    for (int node = 0; node < points.length; node++) {
      double[] normal = SmallMatrices.unit(face.normalAt(node, points));
      int number = slip.sliderAt(face.rows()[node]);
      if (number >= 0) {
        Slip.Slider slider = slip.sliders.get(number);
        normal = slider.normals()[slider.side(normal)];
      }
      vertices[node] = WallSurface.vertex(points[node], normal);
    }
    return vertices;
  }

  /**
   * Adds the wall's reaction to the force, and prepares the next solve to give an acceleration a
   * with N(x) · a = -N(x + lead v) · v / duration. With no lead, v + duration × a is along the
   * wall. With a lead of that duration, a is centripetal, and removes any drift of v within a step.
   * Collective.
   */
  void applyConstraints(
      Vector position, Vector velocity, double lead, double duration, Vector force) {
    double[][] x = rows.read(position);
    double[][] v = rows.read(velocity);
    double[][] f = rows.read(force);
    double[][][] pushes = areas.at(x);
    double[][] matrices = new double[places.length][];
    double[][] accelerations = new double[x.length][dimension];
    reactions = new double[x.length][dimension];
    machine
        .team()
        .forRanges(
            places.length,
            (_, from, to) -> {
              for (int i = from; i < to; i++) {
                int place = places[i];
                double[][] normals = normals(i, x[place]);
                double[][] ahead =
                    lead == 0 ? normals : normals(i, SmallMatrices.plus(x[place], lead, v[place]));
                matrices[i] = SmallMatrices.flat(Slip.projector(normals));
                accelerations[place] =
                    shortest(
                        normals,
                        SmallMatrices.scaled(-1 / duration, SmallMatrices.times(ahead, v[place])));
                reactions[place] =
                    SmallMatrices.plus(
                        SmallMatrices.times(Slip.projector(pushes[i]), f[place]), -1, f[place]);
              }
            });
    setProjectors(matrices);
    rows.stage(reactions);
    rows.addStaged(force);
    rows.stage(accelerations);
  }

  @Override
  public void turnTo(Vector position) {
    turn(position);
  }

  /** Sets the projectors, and returns them by slider. */
  private double[][][] turn(Vector position) {
    double[][] x = rows.read(position);
    double[][][] matrices = new double[places.length][][];
    Arrays.setAll(matrices, i -> Slip.projector(normals(i, x[places[i]])));
    setProjectors(Arrays.stream(matrices).map(SmallMatrices::flat).toArray(double[][]::new));
    return matrices;
  }

  @Override
  public void project(Vector position, Vector vector) {
    double[][][] matrices = turn(position);
    double[][] values = rows.read(vector);
    double[][] changes = new double[values.length][dimension];
    for (int i = 0; i < places.length; i++) {
      double[] value = values[places[i]];
      changes[places[i]] = SmallMatrices.plus(SmallMatrices.times(matrices[i], value), -1, value);
    }
    rows.stage(changes);
    rows.addStaged(vector);
  }

  @Override
  public void release() {
    double[][] matrices = new double[places.length][];
    Arrays.fill(
        matrices, SmallMatrices.flat(SmallMatrices.matrix(dimension, (a, b) -> a == b ? 1 : 0)));
    setProjectors(matrices);
  }

  private void setProjectors(double[][] matrices) {
    projectors.write(0, SmallMatrices.flat(matrices), matrices.length * dimension * dimension);
  }

  /** That of the last reactions at this velocity. Collective. */
  double power(Vector velocity) {
    double[][] v = rows.read(velocity);
    return machine
        .comm()
        .sum(
            owned.stream()
                .mapToDouble(i -> SmallMatrices.dot(reactions[places[i]], v[places[i]]))
                .sum());
  }

  private double[][] normals(int slider, double[] x) {
    double[][] normals = new double[starts[slider].length][];
    Arrays.setAll(normals, side -> surface.normal(starts[slider][side], x));
    return normals;
  }

  /** The shortest vector with these products with the normals. */
  private static double[] shortest(double[][] normals, double[] products) {
    double[] factors =
        SmallMatrices.solve(
            SmallMatrices.matrix(
                normals.length, (a, b) -> SmallMatrices.dot(normals[a], normals[b])),
            products);
    double[] sum = new double[normals[0].length];
    for (int side = 0; side < normals.length; side++) {
      sum = SmallMatrices.plus(sum, factors[side], normals[side]);
    }
    return sum;
  }

  /** Adds the part of the acceleration that lies along the normals. */
  public void addAcceleration(Vector vector) {
    rows.addStaged(vector);
  }

  @Override
  public void close() {
    areas.close();
  }
}
