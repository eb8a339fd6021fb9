package rankine.fem.evaluate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.space.Spaces;
import rankine.linalg.DenseMatrix;

/**
 * Plain arithmetic on a few consecutive zones, on the host: set-up, error norms, and the reference
 * for the tuned kernels. A table is indexed [item][zone of the block], and lives until the next
 * block.
 */
public final class ZoneBlock {
  private final Spaces spaces;
  private final int capacity;
  private final List<double[]> pool = new ArrayList<>();
  private int used;
  private int first;
  private int count;

  public ZoneBlock(Spaces spaces, int capacity) {
    this.spaces = spaces;
    this.capacity = capacity;
  }

  public void moveTo(int firstZone, int zones) {
    first = firstZone;
    count = zones;
    used = 0;
  }

  /** The rank's number for the block's first zone. */
  public int first() {
    return first;
  }

  public int count() {
    return count;
  }

  /** A table whose entries are yet to be set. */
  public double[][] table(int items) {
    while (pool.size() < used + items) {
      pool.add(new double[capacity]);
    }
    double[][] table = new double[items][];
    for (int item = 0; item < items; item++) {
      table[item] = pool.get(used++);
    }
    return table;
  }

  /** Each component of a continuous field at the zones' nodes. */
  public double[][][] gather(double[][] field) {
    int nodes = spaces.shape().nodes();
    int[] rows = spaces.restriction().nodeRows();
    int lanes = spaces.batching().lanes();
    double[][][] tables = new double[field.length][][];
    for (int c = 0; c < field.length; c++) {
      tables[c] = table(nodes);
      for (int zone = 0; zone < count; zone++) {
        for (int node = 0, at = spaces.batching().at(first + zone, nodes, 0);
            node < nodes;
            node++, at += lanes) {
          tables[c][node][zone] = field[c][rows[at]];
        }
      }
    }
    return tables;
  }

  /** The block's part of a batched array. */
  public double[][] read(double[] batched, int items) {
    double[][] table = table(items);
    int lanes = spaces.batching().lanes();
    for (int zone = 0; zone < count; zone++) {
      for (int item = 0, at = spaces.batching().at(first + zone, items, 0);
          item < items;
          item++, at += lanes) {
        table[item][zone] = batched[at];
      }
    }
    return table;
  }

  /** Copies a table into a batched array that starts with zone {@code firstInArray}. */
  public void write(double[][] table, double[] batched, int firstInArray) {
    int lanes = spaces.batching().lanes();
    for (int zone = 0; zone < count; zone++) {
      int at = spaces.batching().at(first + zone - firstInArray, table.length, 0);
      for (int item = 0; item < table.length; item++, at += lanes) {
        batched[at] = table[item][zone];
      }
    }
  }

  /** Applies a map to each component. */
  public double[][][] apply(ZoneMap map, double[][][] tables) {
    return Arrays.stream(tables).map(table -> apply(map, table)).toArray(double[][][]::new);
  }

  /** Applies a map, factor by factor. */
  public double[][] apply(ZoneMap map, double[][] table) {
    double[][] result = table(map.rows());
    int mark = used;
    double[][] current = table;
    for (int axis = 0, inner = 1; axis < map.factors().size(); axis++) {
      DenseMatrix factor = map.factors().get(axis);
      double[][] next =
          axis == map.factors().size() - 1
              ? result
              : table(current.length / factor.columns() * factor.rows());
      factor.applyAlong(current, next, inner);
      inner *= factor.rows();
      current = next;
    }
    used = mark;
    return result;
  }

  /** The volume that each point of a rule stands for: its weight times det J. */
  public double[][] volumes(Rule rule, double[][][] nodePositions) {
    int dimension = spaces.dimension();
    double[][] volumes = table(rule.points());
    int mark = used;
    double[][][] jacobian = new double[dimension * dimension][][];
    Arrays.setAll(
        jacobian, k -> apply(rule.gradients().get(k % dimension), nodePositions[k / dimension]));
    double[] weights = rule.weights();
    double[][] j = new double[jacobian.length][];
    for (int point = 0; point < weights.length; point++) {
      for (int k = 0; k < j.length; k++) {
        j[k] = jacobian[k][point];
      }
      weighDeterminants(j, weights[point], volumes[point]);
    }
    used = mark;
    return volumes;
  }

  private void weighDeterminants(double[][] j, double weight, double[] result) {
    for (int z = 0; z < count; z++) {
      result[z] =
          weight
              * switch (j.length) {
                case 1 -> j[0][z];
                case 4 -> j[0][z] * j[3][z] - j[1][z] * j[2][z];
                default ->
                    j[0][z] * (j[4][z] * j[8][z] - j[5][z] * j[7][z])
                        - j[1][z] * (j[3][z] * j[8][z] - j[5][z] * j[6][z])
                        + j[2][z] * (j[3][z] * j[7][z] - j[4][z] * j[6][z]);
              };
    }
  }

  /** A function of the components, item by item. */
  public double[][] evaluate(double[][][] components, ToDoubleFunction<double[]> function) {
    double[][] values = table(components[0].length);
    double[] arguments = new double[components.length];
    for (int item = 0; item < values.length; item++) {
      evaluateItem(components, item, arguments, function, values[item]);
    }
    return values;
  }

  private void evaluateItem(
      double[][][] components,
      int item,
      double[] arguments,
      ToDoubleFunction<double[]> function,
      double[] values) {
    for (int zone = 0; zone < count; zone++) {
      for (int c = 0; c < arguments.length; c++) {
        arguments[c] = components[c][item][zone];
      }
      values[zone] = function.applyAsDouble(arguments);
    }
  }

  /** The product of two tables, entry by entry. */
  public double[][] product(double[][] left, double[][] right) {
    double[][] product = table(left.length);
    for (int item = 0; item < product.length; item++) {
      Arrays.fill(product[item], 0);
      for (int zone = 0; zone < count; zone++) {
        product[item][zone] = left[item][zone] * right[item][zone];
      }
    }
    return product;
  }

  /** Replaces each entry by its reciprocal. */
  public double[][] reciprocals(double[][] table) {
    for (double[] item : table) {
      for (int zone = 0; zone < count; zone++) {
        item[zone] = 1 / item[zone];
      }
    }
    return table;
  }

  /** The ways to fold numbers into one. */
  public enum Fold {
    SUM,
    LEAST,
    GREATEST
  }

  /** Folds each zone's entries into its place in an array over the rank's zones. */
  public void fold(double[][] table, Fold way, double[] byZone) {
    System.arraycopy(table[0], 0, byZone, first, count);
    for (int item = 1; item < table.length; item++) {
      double[] values = table[item];
      for (int zone = 0; zone < count; zone++) {
        double sofar = byZone[first + zone];
        double value = values[zone];
        if (way == Fold.SUM) {
          byZone[first + zone] = sofar + value;
        } else if (!(way == Fold.LEAST ? value >= sofar : value <= sofar) && !Double.isNaN(sofar)) {
          byZone[first + zone] = value;
        }
      }
    }
  }

  /** Sets one zone's entries. */
  public static void setColumn(double[][] table, int zone, double[] values) {
    for (int item = 0; item < values.length; item++) {
      table[item][zone] = values[item];
    }
  }
}
