package rankine.hydro.internal.setup;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.fem.HostSweep;
import rankine.fem.Spaces;
import rankine.fem.ZoneBlock;
import rankine.hydro.Scenario;
import rankine.linalg.Machine;
import rankine.linalg.Small;
import rankine.physics.Material;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Team;
import rankine.support.Text;

/** A case's regions, put on the rank's zones. */
final class RegionState implements InitialState {
  private final Spaces spaces;
  private final Communicator comm;
  private final Scenario.Region[] regions;

  /** Threads and ranks note a bad value here, so that all ranks can refuse together. */
  private final AtomicReference<String> complaint = new AtomicReference<>("");

  private interface Quantity {
    double at(Scenario.Region region, double[] x);
  }

  /** Refuses a zone in no region, and warns of a region with no zone. Collective. */
  RegionState(Machine machine, Spaces spaces, Scenario scenario, Notices notices) {
    this.spaces = spaces;
    comm = machine.comm();
    regions = new Scenario.Region[spaces.zoneCount()];
    machine
        .team()
        .forRanges(
            regions.length,
            (_, from, to) -> IntStream.range(from, to).forEach(zone -> assign(scenario, zone)));
    refuseComplaints();
    for (Scenario.Region region : scenario.regions()) {
      if (comm.max(Arrays.asList(regions).contains(region) ? 1 : 0) == 0) {
        notices.warn(
            region.where()
                + ": this region has no zone. It holds no zone's centre, or later regions cover it.");
      }
    }
  }

  private void assign(Scenario scenario, int zone) {
    long number = spaces.globalZone(zone);
    double[] centre = spaces.mesh().centre(number);
    for (Scenario.Region region : scenario.regions().reversed()) {
      if (region.extent().holds(spaces.mesh().baseZone(number), centre)) {
        regions[zone] = region;
        return;
      }
    }
    complain(
        () ->
            Text.format(
                "%s: the zone with its centre at %s is in no region. Widen one, or begin with a region that has no shape, which holds all zones.",
                scenario.where(), Small.text(centre)));
  }

  private void complain(Supplier<String> text) {
    if (Objects.requireNonNull(complaint.get()).isEmpty()) {
      complaint.compareAndSet("", text.get());
    }
  }

  /** Collective. */
  void refuseComplaints() {
    for (String text : comm.allGather(Objects.requireNonNull(complaint.get()))) {
      if (!text.isEmpty()) {
        throw new BadInputException(text);
      }
    }
  }

  private double checked(
      Scenario.Field field, double[] x, double value, boolean good, String demand) {
    if (!good || !Double.isFinite(value)) {
      complain(
          () ->
              Text.format(
                  "%s is %.5g at %s, but must be %s.",
                  field.where(), field.at(x), Small.text(x), demand));
    }
    return value;
  }

  private double densityAt(Scenario.Region region, double[] x) {
    double density = region.density().at(x);
    return checked(region.density(), x, density, density > 0, "finite and above 0");
  }

  private double energyAt(Scenario.Region region, double[] x) {
    double density = densityAt(region, x);
    double given = region.heat().at(x);
    double energy = region.isPressure() ? region.material().energy(density, given) : given;
    return checked(
        region.heat(),
        x,
        energy,
        energy >= region.material().leastEnergy(density) * (1 - 1e-14),
        "finite, and high enough for the material to have a real speed of sound");
  }

  private double[][] evaluate(ZoneBlock block, double[][][] points, Quantity quantity) {
    double[][] values = block.table(points[0].length);
    double[] x = new double[points.length];
    for (int item = 0; item < values.length; item++) {
      for (int zone = 0; zone < block.count(); zone++) {
        for (int c = 0; c < x.length; c++) {
          x[c] = points[c][item][zone];
        }
        values[item][zone] = quantity.at(regions[block.first() + zone], x);
      }
    }
    return values;
  }

  @Override
  public double[][] density(ZoneBlock block, double[][][] points) {
    return evaluate(block, points, this::densityAt);
  }

  @Override
  public double[][] energy(ZoneBlock block, double[][][] points) {
    return evaluate(block, points, this::energyAt);
  }

  @Override
  public void materials(ZoneBlock block, double[][][] centres, Material[] byZone) {
    for (int zone = block.first(); zone < block.first() + block.count(); zone++) {
      byZone[zone] = regions[zone].material();
    }
  }

  @Override
  public boolean interpolatesDensity() {
    return false;
  }

  /**
   * By component and row. A node between regions takes their mean, by mass. Collective.
   *
   * @param masses batched, by node
   */
  double[][] velocities(double[][] positions, double[] masses, Team team) {
    double[] totals = spaces.assemble(masses);
    double[][] velocities = new double[positions.length][];
    for (int c = 0; c < velocities.length; c++) {
      int component = c;
      Quantity velocity =
          (region, x) -> {
            Scenario.Field field = region.velocity().get(component);
            return checked(field, x, field.at(x), true, "finite");
          };
      double[] momenta = new double[masses.length];
      new HostSweep(spaces, team)
          .run(
              block ->
                  block.write(
                      block.product(
                          block.read(masses, spaces.shape().nodes()),
                          evaluate(block, block.gather(positions), velocity)),
                      momenta,
                      0));
      double[] sums = spaces.assemble(momenta);
      Arrays.setAll(sums, row -> sums[row] / totals[row]);
      velocities[c] = sums;
    }
    refuseComplaints();
    return velocities;
  }
}
