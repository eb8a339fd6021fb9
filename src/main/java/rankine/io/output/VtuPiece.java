package rankine.io.output;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import rankine.fem.space.Spaces;
import rankine.hydro.state.ZoneField;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;
import rankine.io.format.VtkTypes;
import rankine.io.format.Vtu;
import rankine.io.format.VtuBlocks;

/** A rank's share of a .vtu file. Each zone has its own points, so jumps between zones show. */
final class VtuPiece {
  private VtuPiece() {}

  static Vtu of(Snapshot snapshot, VtuBlocks makers) {
    long before = makers.cellsBefore();
    Spaces spaces = snapshot.spaces();
    CellShape shape = CellShape.of(spaces.dimension(), spaces.isSimplicial());
    int order = spaces.orders().kinematic();
    int type = VtkTypes.type(shape, order);
    int zones = spaces.zoneCount();
    double[][] nodes = ShapeFunctions.nodes(shape, order, false);
    Sampler sampler =
        new Sampler(
            spaces,
            Arrays.stream(VtkTypes.written(shape, order).layout())
                .mapToObj(node -> nodes[node])
                .toArray(double[][]::new));
    long each = sampler.points();
    Vtu grid =
        new Vtu(
            zones * each,
            field(zones, 3, zone -> sampler.values(snapshot.position(), zone)),
            zones,
            array ->
                LongStream.range(before * each, (before + zones) * each)
                    .asDoubleStream()
                    .forEach(array),
            zone -> (before + zone + 1) * each,
            _ -> type);
    Function<ZoneField, Vtu.Values> scalar =
        values -> field(zones, 1, zone -> sampler.values(values, zone));
    grid.addPointData("density", 1, scalar.apply(snapshot.density()));
    grid.addPointData(
        "velocity", 3, field(zones, 3, zone -> sampler.values(snapshot.velocity(), zone)));
    grid.addPointData("energy", 1, scalar.apply(snapshot.energy()));
    grid.addPointData(
        "pressure", 1, field(zones, 1, zone -> new double[][] {snapshot.pressure(sampler, zone)}));
    for (Snapshot.Extra extra : snapshot.extras()) {
      grid.addPointData(extra.name(), 1, scalar.apply(extra.values()));
    }
    grid.addCellData("rank", Vtu.Type.Int32, _ -> snapshot.comm().rank());
    grid.addCellData("zone", Vtu.Type.Int64, spaces::globalZone);
    grid.addCellData("material", Vtu.Type.Int32, snapshot.materials()::number);
    grid.shareWith(makers);
    return grid;
  }

  /** Interleaves each zone's components, and pads them with zeros to so many. */
  private static Vtu.Values field(int zones, int components, IntFunction<double[][]> sample) {
    return array -> {
      for (int zone = 0; zone < zones; zone++) {
        double[][] values = sample.apply(zone);
        for (int point = 0; point < values[0].length; point++) {
          for (int c = 0; c < components; c++) {
            array.accept(c < values.length ? values[c][point] : 0);
          }
        }
      }
    };
  }
}
