package rankine.hydro.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.device.cpu.HostProgram;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.StateFields;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;
import rankine.physics.Material;
import rankine.physics.Physics;
import rankine.physics.Symmetry;
import rankine.physics.ZoneLaws;
import rankine.physics.eos.IdealGas;
import rankine.physics.mixture.MixedFields;
import rankine.support.threads.Team;

/**
 * The pressure that output shows: that of the quadrature points, projected into the energy's space.
 * The law of the projected density would not do where the density varies more than the pressure,
 * and a stiff material magnifies that error.
 */
public final class PressureProjection {
  /** In ranges of the pressure at a zone's points. */
  private static final double SLACK = 4;

  private final Spaces spaces;
  private final Symmetry symmetry;
  private final ZoneLaws laws;
  private final ZoneMap fromPoints;
  private final HostProgram program;
  private final int constants;

  private final boolean hasMixedZones;

  /** Where the points' pressures begin among a zone's inputs, if the run records them; else 0. */
  private final int recorded;

  /**
   * The energy and the points' masses; under a remap their offsets, and the state of mixed zones.
   */
  private final List<ZoneData> inputs = new ArrayList<>();

  /**
   * A pressure in all zones.
   *
   * @param values batched, at the energy's nodes
   */
  public record Pressures(double[] values, Limits[] byZone) {}

  /**
   * How a zone's projection becomes the pressure that is shown.
   *
   * @param floor to which it is raised where it undershoots beside a shock
   * @param slack how far it yields to the law of the shown density and energy, so that an ideal
   *     gas's fields obey that law
   */
  public record Limits(Material material, double floor, double slack) {
    public double shown(double projected, double density, double energy) {
      double ofLaw = slack > 0 ? material.pressure(Math.max(0, density), energy) : projected;
      return Math.max(floor, Math.max(projected - slack, Math.min(projected + slack, ofLaw)));
    }

    /** At several points of a zone. */
    public double[] shown(double[] projected, double[] densities, double[] energies) {
      double[] shown = new double[projected.length];
      Arrays.setAll(shown, k -> shown(projected[k], densities[k], energies[k]));
      return shown;
    }
  }

  /**
   * The values hold the present masses, and those of a remap if it has any materials. The history
   * is the registry's.
   */
  public PressureProjection(
      Spaces spaces,
      Physics physics,
      int remappedMaterials,
      Supplier<FieldValues> values,
      Optional<ZoneData> history) {
    this.spaces = spaces;
    symmetry = physics.symmetry();
    laws = physics.laws();
    fromPoints = spaces.element().fromPoints();
    Stream.of(StateFields.ENERGY, StateFields.MASS, MixedFields.OFFSET, MixedFields.STATE)
        .limit(2L + Math.min(2, remappedMaterials))
        .forEach(
            field ->
                inputs.add(
                    new ZoneData(
                        field.name(),
                        () -> values.get().array(field),
                        field.inZone(spaces.shape()))));
    hasMixedZones = remappedMaterials > 1;
    recorded = history.isPresent() ? inputs.stream().mapToInt(ZoneData::perZone).sum() : 0;
    history.ifPresent(inputs::add);
    constants = laws.parameters();
    Expr[] parameters = Expr.vector(constants, k -> Expr.input(2 + k));
    program =
        new HostProgram(
            Program.of(
                List.of(
                    laws.select(
                        parameters,
                        law -> law.pressure(Expr.input(0), Expr.input(1), parameters)))),
            2 + constants);
  }

  /** What a {@link Projector} needs of a zone, in that order. */
  public List<ZoneData> inputs() {
    return List.copyOf(inputs);
  }

  /** One thread's work space. */
  public final class Projector {
    private final HostProgram.Worker generated = program.new Worker();
    private final int points = spaces.shape().points();
    private final double[][] arguments = new double[2 + constants][points];
    private final double[] pressures = new double[points];
    private boolean isMixed;

    /**
     * One zone's values at the energy's nodes.
     *
     * @param volumes w W det J at the points
     * @param data holds the zone's {@link #inputs} from {@code start} on
     */
    public double[] project(
        IntToDoubleFunction volumes, double[] data, int start, Material material) {
      int masses = start + spaces.shape().l2Dofs();
      arguments[1] = spaces.rule().localValues().apply(Arrays.copyOfRange(data, start, masses));
      for (int q = 0; q < points; q++) {
        arguments[0][q] = data[masses + q] / volumes.applyAsDouble(q);
        arguments[1][q] += inputs.size() > 2 ? data[masses + points + q] : 0;
      }
      int state = masses + 2 * points;
      isMixed = hasMixedZones && !(data[state + MixedFields.SOUND_SPEED * points] < 0);
      if (recorded > 0) {
        System.arraycopy(data, start + recorded, pressures, 0, points);
      } else if (isMixed) {
        System.arraycopy(data, state + MixedFields.PRESSURE * points, pressures, 0, points);
      } else {
        double[] own = laws.parameters(material);
        for (int k = 0; k < constants; k++) {
          Arrays.fill(arguments[2 + k], own[k]);
        }
        generated.evaluate(arguments, points, pressures);
      }
      return fromPoints.apply(pressures);
    }

    /** Those of the last zone. */
    public Limits limits(Material material) {
      double least = Double.POSITIVE_INFINITY;
      double most = Double.NEGATIVE_INFINITY;
      for (double pressure : pressures) {
        least = Math.min(least, pressure);
        most = Math.max(most, pressure);
      }
      boolean isIdeal = material.law() instanceof IdealGas && !isMixed;
      return new Limits(
          material,
          Math.min(least, material.leastPressure()),
          isIdeal ? SLACK * (most - least) : 0);
    }
  }

  /** For nodes at these positions, and zones of these materials. */
  public Pressures of(double[][] positions, List<Material> materials, Team team) {
    Pressures result =
        new Pressures(
            new double[Math.toIntExact(inputs.getFirst().array().length())],
            new Limits[spaces.zoneCount()]);
    sweep(
        positions,
        materials,
        team,
        block ->
            (zone, _, worker, values) -> {
              int number = block.first() + zone;
              for (int item = 0; item < values.length; item++) {
                result.values[spaces.batching().at(number, values.length, item)] = values[item];
              }
              result.byZone[number] = worker.limits(materials.get(number));
            });
    return result;
  }

  /**
   * Gives each zone's number and its quadrature points to a visitor, on several threads at once.
   */
  public void visit(
      double[][] positions,
      double[][] velocities,
      List<Material> materials,
      Team team,
      BiConsumer<Integer, List<Sample>> visitor) {
    sweep(
        positions,
        materials,
        team,
        block -> {
          double[][][] x = block.apply(spaces.rule().values(), block.gather(positions));
          double[][][] v = block.apply(spaces.rule().values(), block.gather(velocities));
          return (zone, volumes, worker, _) ->
              visitor.accept(
                  block.first() + zone,
                  IntStream.range(0, volumes.length)
                      .mapToObj(
                          q ->
                              new Sample(
                                  at(x, q, zone),
                                  volumes[q][zone],
                                  worker.arguments[0][q],
                                  worker.pressures[q],
                                  at(v, q, zone)))
                      .toList());
        });
  }

  private static double[] at(double[][][] tables, int point, int zone) {
    double[] values = new double[tables.length];
    Arrays.setAll(values, c -> tables[c][point][zone]);
    return values;
  }

  /** Takes one zone of a block, just after its projection. */
  @FunctionalInterface
  private interface Receiver {
    void accept(int zone, double[][] volumes, Projector worker, double[] projected);
  }

  private void sweep(
      double[][] positions,
      List<Material> materials,
      Team team,
      Function<ZoneBlock, Receiver> receivers) {
    List<double[]> data = inputs.stream().map(ZoneData::read).toList();
    new HostSweep(spaces, team)
        .run(
            block -> {
              Projector worker = new Projector();
              Receiver receiver = receivers.apply(block);
              double[][] volumes = ZonePoints.volumes(block, spaces.rule(), symmetry, positions);
              double[][] table =
                  IntStream.range(0, inputs.size())
                      .mapToObj(k -> block.read(data.get(k), inputs.get(k).perZone()))
                      .flatMap(Arrays::stream)
                      .toArray(double[][]::new);
              for (int zone = 0; zone < block.count(); zone++) {
                int own = zone;
                receiver.accept(
                    zone,
                    volumes,
                    worker,
                    worker.project(
                        q -> volumes[q][own],
                        SmallMatrices.column(table, zone),
                        0,
                        materials.get(block.first() + zone)));
              }
            });
  }
}
