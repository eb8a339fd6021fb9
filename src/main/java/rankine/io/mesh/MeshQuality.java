package rankine.io.mesh;

import java.util.DoubleSummaryStatistics;
import rankine.fem.basis.Gauss;
import rankine.io.format.CellShape;
import rankine.support.Ints;

/**
 * The sizes and shapes of a mesh's zones.
 *
 * @param volume the length, area or volume of the mesh
 * @param smallest that of the smallest zone
 * @param worstShape the least mean ratio, d det(A)^(2/d) / |A|^2, of the map A from a square, a
 *     cube or a regular simplex: 1 is ideal and 0 is flat
 * @param meanShape the mean over the zones of each one's least mean ratio
 * @param worstZone the zone with the worst shape
 */
public record MeshQuality(
    double volume,
    double smallest,
    double largest,
    double worstShape,
    double meanShape,
    int worstZone) {
  static MeshQuality of(NodalZones zones) {
    Cells cells = zones.cells;
    CellShape shape = cells.shape;
    double[][] rule = rule(shape, (cells.order * shape.dimension() + 1) / 2);
    double[][][] atRule = zones.gradients(rule);
    double[][][] samples = zones.sampleGradients();
    double[] jacobian = new double[9];
    DoubleSummaryStatistics volumes = new DoubleSummaryStatistics();
    DoubleSummaryStatistics shapes = new DoubleSummaryStatistics();
    double[] nodes = new double[3 * cells.nodesEach];
    int worstZone = 0;
    for (int zone = 0; zone < cells.count(); zone++) {
      zones.gather(zone, nodes);
      double volume = 0;
      for (int point = 0; point < rule.length; point++) {
        volume +=
            rule[point][shape.dimension()] * NodalZones.jacobian(nodes, atRule[point], jacobian);
      }
      double ratio = 1;
      for (double[][] gradients : samples) {
        ratio =
            Math.min(
                ratio, meanRatio(shape, NodalZones.jacobian(nodes, gradients, jacobian), jacobian));
      }
      worstZone = ratio < shapes.getMin() ? zone : worstZone;
      volumes.accept(volume);
      shapes.accept(ratio);
    }
    return new MeshQuality(
        volumes.getSum(),
        volumes.getMin(),
        volumes.getMax(),
        shapes.getMin(),
        shapes.getAverage(),
        worstZone);
  }

  /** Gauss points, each followed by its weight; on a simplex the cube's are collapsed onto it. */
  private static double[][] rule(CellShape shape, int count) {
    int dimension = shape.dimension();
    int side = shape.isSimplex() ? count + 1 : count;
    double[] points = Gauss.points(side);
    double[] weights = Gauss.weights(side);
    double[][] rule = new double[Ints.power(side, dimension)][dimension + 1];
    for (int k = 0; k < rule.length; k++) {
      double room = 1;
      rule[k][dimension] = 1;
      for (int axis = 0, rest = k; axis < dimension; axis++, rest /= side) {
        rule[k][axis] = room * points[rest % side];
        rule[k][dimension] *= room * weights[rest % side];
        room -= shape.isSimplex() ? rule[k][axis] : 0;
      }
    }
    return rule;
  }

  /** From a regular simplex, |A|^2 is 2 / (d + 1) times the sum of the squares of all the edges. */
  private static double meanRatio(CellShape shape, double determinant, double[] j) {
    int d = shape.dimension();
    double squares = 0;
    double squareOfSum = 0;
    for (int row = 0; row < d; row++) {
      double sum = 0;
      for (int column = 0; column < d; column++) {
        squares += j[3 * column + row] * j[3 * column + row];
        sum += j[3 * column + row];
      }
      squareOfSum += sum * sum;
    }
    double norm = shape.isSimplex() ? 2 * (squares - squareOfSum / (d + 1)) : squares;
    double volume = shape.isSimplex() ? determinant * Math.sqrt((1 << d) / (d + 1.0)) : determinant;
    return volume > 0
        ? d * (d == 3 ? Math.cbrt(volume * volume) : d == 2 ? volume : volume * volume) / norm
        : 0;
  }
}
