package rankine.io.output.picture;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rankine.support.Ints;
import rankine.support.Text;

/**
 * The reference zone cut into small simplices, on which a picture takes the fields to be linear.
 *
 * @param simplices indices of points, one more than the dimension for each
 */
record Tessellation(double[][] points, List<int[]> simplices) {
  private static final List<String> AXIS_ORDERS = List.of("0", "01 10", "012 021 102 120 201 210");

  /**
   * Kuhn's cut: in each small cube, a simplex for each order of the axes. Those whose coordinates
   * descend fill a simplex, which differences of coordinates turn into the reference one.
   */
  static Tessellation of(int dimension, boolean simplex, int cuts) {
    Map<List<Integer>, Integer> indices = new LinkedHashMap<>();
    List<int[]> simplices = new ArrayList<>();
    for (int cube = 0; cube < Ints.power(cuts, dimension); cube++) {
      for (String order : Text.words(AXIS_ORDERS.get(dimension - 1))) {
        int[] at = new int[dimension + 1];
        for (int axis = 0, rest = cube; axis < dimension; axis++, rest /= cuts) {
          at[axis] = rest % cuts;
        }
        List<List<Integer>> corners = new ArrayList<>();
        for (int k = 0; k <= dimension; k++) {
          corners.add(
              IntStream.range(0, dimension)
                  .mapToObj(axis -> at[axis] - (simplex ? at[axis + 1] : 0))
                  .toList());
          if (k < dimension) {
            at[order.charAt(k) - '0']++;
          }
        }
        if (corners.stream().flatMap(List::stream).allMatch(coordinate -> coordinate >= 0)) {
          corners.forEach(corner -> indices.putIfAbsent(corner, indices.size()));
          simplices.add(corners.stream().mapToInt(indices::get).toArray());
        }
      }
    }
    return new Tessellation(
        indices.keySet().stream()
            .map(point -> point.stream().mapToDouble(i -> (double) i / cuts).toArray())
            .toArray(double[][]::new),
        simplices);
  }
}
