package rankine.hydro;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.kernel.FieldValues;
import rankine.hydro.lagrange.Discretisation;
import rankine.hydro.remap.MixedZones;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.MaterialVolumes;
import rankine.hydro.state.PressureProjection;
import rankine.hydro.state.RunMaterials;
import rankine.hydro.state.Sample;
import rankine.hydro.state.ZonePoints;
import rankine.linalg.SmallMatrices;
import rankine.physics.exact.ExactSolution;
import rankine.physics.formula.Profile;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** What field files, probes and checkpoints read of a {@link Simulation} beside its state. */
public final class Readout {
  private final Simulation simulation;
  private @Nullable PressureProjection pressure;
  private @Nullable MaterialVolumes volumes;

  Readout(Simulation simulation) {
    this.simulation = simulation;
  }

  /** The zones' materials by the numbers that output gives them. Collective. */
  public RunMaterials materialNumbers() {
    return simulation
        .composition()
        .map(mixed -> new RunMaterials(mixed.materials(), mixed.prevailing()))
        .orElseGet(
            () ->
                RunMaterials.of(
                    simulation.machine().comm(),
                    simulation.settings().problem(),
                    simulation.materials()));
  }

  /** The volume that each of those materials fills. Collective. */
  public double[] materialVolumes() {
    if (volumes == null) {
      Discretisation discretisation = simulation.readable().discretisation();
      volumes =
          simulation.lasting(
              () ->
                  new MaterialVolumes(
                      new ZonePoints(
                          simulation.machine(), simulation.spaces(), discretisation.symmetry()),
                      materialNumbers(),
                      discretisation.mixedZones().map(MixedZones::parts),
                      () -> simulation.readOnlyState().position()));
    }
    return volumes.measure();
  }

  /**
   * Whether no free surfaces have crossed so far. If any have, the run cannot go on. Collective.
   */
  public boolean surfacesAreApart() {
    return simulation
        .readable()
        .surfaces()
        .areApart(simulation.readOnlyState().position(), simulation.clock());
  }

  /** The fields that the zones carry beside the state. */
  public FieldRegistry registry() {
    return simulation.readable().discretisation().registry();
  }

  /** The way to the pressure that output shows. */
  public PressureProjection pressureProjection() {
    if (pressure == null) {
      pressure =
          new PressureProjection(
              simulation.spaces(),
              simulation.settings().physics(),
              simulation.composition().map(mixed -> mixed.materials().size()).orElse(0),
              this::fields,
              registry().history());
    }
    return pressure;
  }

  private FieldValues fields() {
    Discretisation discretisation = simulation.readable().discretisation();
    discretisation.mixedZones().ifPresent(MixedZones::restore);
    return discretisation.plainFields(simulation.readOnlyState());
  }

  /** The pressure, projected into the energy's space. */
  public PressureProjection.Pressures pressure() {
    return pressureProjection()
        .of(
            simulation.readOnlyState().position().read(),
            simulation.materials(),
            simulation.machine().team());
  }

  private void visit(BiConsumer<Integer, List<Sample>> visitor) {
    State state = simulation.readOnlyState();
    pressureProjection()
        .visit(
            state.position().read(),
            state.velocity().read(),
            simulation.materials(),
            simulation.machine().team(),
            visitor);
  }

  /** The quadrature points of the zones with these global numbers, on all ranks. Collective. */
  public List<Sample> samples(LongPredicate zones) {
    Map<Long, List<Sample>> own = new ConcurrentSkipListMap<>();
    visit(
        (zone, points) -> {
          long number = simulation.spaces().globalZone(zone);
          if (zones.test(number)) {
            own.put(number, points);
          }
        });
    return Sample.gather(
        simulation.machine().comm(),
        own.values().stream().flatMap(List::stream).toList(),
        simulation.spaces().dimension());
  }

  /**
   * The errors at the quadrature points, for each of the {@link Sample#QUANTITIES} that has a
   * formula. Collective.
   *
   * @throws RunFailedException if a formula is not finite at one of them
   */
  public Map<String, Errors.Norms> errors(ExactSolution exact) {
    List<List<Profile>> formulas =
        List.of(
            exact.density().stream().toList(),
            exact.pressure().stream().toList(),
            exact.velocity());
    double[][][] byZone = new double[formulas.size()][3][simulation.spaces().zoneCount()];
    AtomicReference<String> complaint = new AtomicReference<>("");
    double time = simulation.clock().time();
    visit(
        (zone, points) -> {
          for (Sample at : points) {
            double[] event = Arrays.copyOf(at.position(), at.position().length + 1);
            event[event.length - 1] = time;
            double[][] found = {{at.density()}, {at.pressure()}, at.velocity()};
            for (int k = 0; k < found.length; k++) {
              double error = distance(formulas.get(k), event, found[k], complaint);
              byZone[k][0][zone] = Math.max(byZone[k][0][zone], error);
              byZone[k][1][zone] += at.volume() * error;
              byZone[k][2][zone] += at.volume() * error * error;
            }
          }
        });
    Communicator comm = simulation.machine().comm();
    Optional<String> first = comm.firstMessage(Objects.requireNonNull(complaint.get()));
    if (first.isPresent()) {
      throw new RunFailedException(first.get());
    }
    Map<String, Errors.Norms> errors = new LinkedHashMap<>();
    IntStream.range(0, formulas.size())
        .filter(k -> !formulas.get(k).isEmpty())
        .forEach(k -> errors.put(Sample.QUANTITIES.get(k), Errors.Norms.of(comm, byZone[k])));
    return errors;
  }

  private static double distance(
      List<Profile> formulas, double[] event, double[] found, AtomicReference<String> complaint) {
    double square = 0;
    for (int c = 0; c < formulas.size(); c++) {
      double exact = formulas.get(c).at(event);
      if (!Double.isFinite(exact)) {
        complaint.compareAndSet(
            "",
            Text.format(
                "%s is %s at %s, but must be finite. Mend the formula.",
                formulas.get(c).where(), exact, SmallMatrices.eventText(event)));
      }
      square += (found[c] - exact) * (found[c] - exact);
    }
    return Math.sqrt(square);
  }
}
