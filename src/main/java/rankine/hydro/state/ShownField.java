package rankine.hydro.state;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;
import rankine.support.threads.Team;

/**
 * A scalar in the energy's space that field files, pictures and probes show.
 *
 * @param name in VTK files, in probes' columns and at the end of MFEM's files
 * @param title for pictures
 * @param first where the map's argument begins among a zone's numbers
 * @param map gives the values at the energy's nodes
 * @param count of such arguments that follow each other there
 * @param formula makes one number of them, item by item
 * @param limiter of a zone's values
 */
public record ShownField(
    String name,
    String title,
    ZoneData data,
    int first,
    ZoneMap map,
    int count,
    ToDoubleFunction<double[]> formula,
    UnaryOperator<double[]> limiter) {
  /** Begins the name of each volume fraction, before the number of its material. */
  public static final String FRACTION = "fraction_";

  /** A field that the data holds itself. */
  public ShownField(String name, String title, ZoneData data, int first, ZoneMap map) {
    this(name, title, data, first, map, 1, numbers -> numbers[0], UnaryOperator.identity());
  }

  /** One of the numbers that each point has in that data, projected. */
  public static ShownField ofPoints(String name, ZoneData data, int number, Spaces spaces) {
    return new ShownField(
        name,
        name.replace('_', ' '),
        data,
        number * spaces.shape().points(),
        spaces.element().fromPoints());
  }

  /**
   * The same field, drawn toward each zone's mean until it lies from 0 to that value throughout.
   */
  public ShownField upTo(double most, Spaces spaces) {
    ZoneMap toBernstein = spaces.element().toBernstein();
    return new ShownField(
        name,
        title,
        data,
        first,
        map,
        count,
        formula,
        values -> {
          DoubleSummaryStatistics range =
              Arrays.stream(toBernstein.apply(values)).summaryStatistics();
          double mean = Math.clamp(range.getAverage(), 0, most);
          double share =
              Math.min(
                  range.getMin() < 0 ? mean / (mean - range.getMin()) : 1,
                  range.getMax() > most ? (most - mean) / (range.getMax() - mean) : 1);
          return share < 1
              ? Arrays.stream(values).map(value -> mean + share * (value - mean)).toArray()
              : values;
        });
  }

  /** One zone's values at the energy's nodes, from its data at that place of an array. */
  public double[] inZone(double[] values, int start) {
    double[] argument = new double[map.columns()];
    double[] numbers = new double[count];
    for (int item = 0; item < argument.length; item++) {
      for (int k = 0; k < count; k++) {
        numbers[k] = values[start + first + k * argument.length + item];
      }
      argument[item] = formula.applyAsDouble(numbers);
    }
    return limiter.apply(map.apply(argument));
  }

  /** Those of all zones, batched. */
  public double[] read(Spaces spaces, Team team) {
    double[] stored = data.read();
    double[] values =
        new double[Math.toIntExact(spaces.batching().length(spaces.zoneCount(), map.rows()))];
    new HostSweep(spaces, team)
        .run(
            block -> {
              double[][] table = block.read(stored, data.perZone());
              double[][] result = block.table(map.rows());
              for (int zone = 0; zone < block.count(); zone++) {
                ZoneBlock.setColumn(result, zone, inZone(SmallMatrices.column(table, zone), 0));
              }
              block.write(result, values, 0);
            });
    return values;
  }
}
