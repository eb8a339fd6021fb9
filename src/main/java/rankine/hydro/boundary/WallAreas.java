package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/**
 * The directions in which a uniform pressure pushes the nodes of curved walls, on the mesh as it
 * moves.
 */
final class WallAreas implements AutoCloseable {
  private final int dimension;
  private final List<Slip.Slider> sliders;
  private final List<Patch> patches = new ArrayList<>();

  /** A row for each slider, with a vector for each of its sides. */
  private final Vector sums;

  private final Halo halo;

  /**
   * A face, and for each of its nodes: the place among the rows, the slider or a negative number,
   * and the side.
   */
  private record Patch(BoundaryFace face, int[] places, int[] sliders, int[] sides) {}

  WallAreas(Machine machine, Spaces spaces, Slip slip, double[][] positions, BoundaryRows rows) {
    dimension = spaces.dimension();
    sliders = slip.sliders;
    for (BoundaryFace face : slip.slidingFaces()) {
      int[] numbers = Arrays.stream(face.rows()).map(slip::sliderAt).toArray();
      double[][] points = face.gather(positions);
      int[] sides = new int[numbers.length];
      Arrays.setAll(
          sides,
          node ->
              numbers[node] < 0 ? 0 : sliders.get(numbers[node]).side(face.normalAt(node, points)));
      patches.add(new Patch(face, rows.places(face.rows()), numbers, sides));
    }
    Layout layout =
        new Layout(machine, (dimension - 1) * dimension, sliders.size(), sliders.size());
    sums = layout.vector();
    halo = new Halo(layout, spaces.shared().among(slip.slidingRows()));
  }

  /** By slider and side, of unit length, for the rows at these positions. Collective. */
  double[][][] at(double[][] positions) {
    double[][] own = new double[sums.layout().components()][sliders.size()];
    for (Patch patch : patches) {
      double[][] normals = patch.face().nodeNormals(BoundaryRows.pick(positions, patch.places()));
      for (int node = 0; node < normals.length; node++) {
        for (int c = 0; patch.sliders()[node] >= 0 && c < dimension; c++) {
          own[patch.sides()[node] * dimension + c][patch.sliders()[node]] += normals[node][c];
        }
      }
    }
    sums.write(own);
    halo.startSum(sums);
    halo.finishSum(sums);
    double[][] totals = sums.read();
    double[][][] areas = new double[sliders.size()][][];
    for (int i = 0; i < areas.length; i++) {
      areas[i] = new double[sliders.get(i).normals().length][dimension];
      for (int side = 0; side < areas[i].length; side++) {
        for (int c = 0; c < dimension; c++) {
          areas[i][side][c] = totals[side * dimension + c][i];
        }
        areas[i][side] = SmallMatrices.unit(areas[i][side]);
      }
    }
    return areas;
  }

  @Override
  public void close() {
    halo.close();
  }
}
