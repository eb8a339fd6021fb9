package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scenario;
import rankine.hydro.remap.Filler;
import rankine.hydro.settings.Settings;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.physics.Material;
import rankine.physics.ZoneLaws;
import rankine.physics.formula.Profile;
import rankine.support.Notices;
import rankine.support.Text;
import rankine.support.threads.Team;

/** A scenario's regions, put on the rank's zones: their materials and their state at t = 0. */
final class RegionState implements Contents {
  /** By zone. */
  final Material[] materials;

  /** The specific internal energy, batched. */
  final double[] energy;

  private final Spaces spaces;
  private final Communicator comm;
  private final Scenario scenario;
  private final ZoneLaws laws;
  private final Scenario.Region[] regions;
  private final ZoneMap toCentre;
  private final @Nullable FirstStateFit fit;
  private final @Nullable CutZones cuts;

  /** Threads and ranks note a bad value here, so that all ranks can refuse together. */
  private volatile String complaint = "";

  /** Refuses a zone in no region. Collective. */
  RegionState(Machine machine, Spaces spaces, HydroSettings settings) {
    this.spaces = spaces;
    scenario = settings.problem();
    fit =
        scenario.isCase() && settings.options().get(Settings.FITS_FIRST_STATE)
            ? new FirstStateFit(spaces, scenario)
            : null;
    laws = scenario.physics().laws();
    comm = machine.comm();
    materials = new Material[spaces.zoneCount()];
    energy = new double[spaces.localLayout(machine).rows()];
    toCentre = spaces.element().toCentre();
    regions = new Scenario.Region[spaces.zoneCount()];
    boolean isCovered =
        !scenario.regions().isEmpty() && scenario.regions().getLast().extent().isEmpty();
    cuts =
        fit != null
                && !isCovered
                && settings.remapping().isOn()
                && settings.options().get(Settings.CUTS_ZONES)
            ? new CutZones(spaces, scenario, this::stateAt)
            : null;
    if (isCovered) {
      Arrays.fill(regions, scenario.regions().getLast());
      return;
    }
    machine.team().forEach(regions.length, this::assign);
    refuseComplaints();
  }

  /** By zone, after all have been filled. */
  Map<Integer, Filler.Cut> cuts() {
    return cuts == null ? Map.of() : cuts.found;
  }

  /** Warns of a region with no zone, after all have been filled. Collective. */
  void warnOfUnused(Notices notices) {
    for (Scenario.Region region :
        scenario.regions().size() > 1 ? scenario.regions() : List.<Scenario.Region>of()) {
      boolean isUsed =
          Arrays.asList(regions).contains(region)
              || (cuts != null && cuts.regions.contains(region));
      if (comm.max(isUsed ? 1 : 0) == 0) {
        notices.warn(
            region.where()
                + ": this region has no zone. It holds no zone's centre, or later regions cover it.");
      }
    }
  }

  private void assign(int zone) {
    long number = spaces.globalZone(zone);
    Optional<Scenario.Region> region = scenario.regionOf(spaces.mesh(), number);
    if (region.isPresent()) {
      regions[zone] = region.get();
    } else if (complaint.isEmpty()) {
      complaint =
          Text.format(
              "%s: the zone with its centre at %s is in no region. Widen one, or begin with a region that has no shape, which holds all zones.",
              scenario.where(), SmallMatrices.text(spaces.mesh().centre(number)));
    }
  }

  /** Collective. */
  void refuseComplaints() {
    comm.refuse(complaint);
  }

  private double checked(
      Profile field, Supplier<double[]> place, double value, boolean good, String demand) {
    if (good && Double.isFinite(value)) {
      return value;
    }
    if (complaint.isEmpty()) {
      double[] x = place.get();
      complaint =
          Text.format(
              "%s is %.5g at %s, but must be %s.",
              field.where(), field.at(x), SmallMatrices.text(x), demand);
    }
    return Double.NaN;
  }

  private double densityAt(int zone, double[] x) {
    double density = regions[zone].density().at(x);
    // A good value makes no supplier, which would cost more than the formula.
    return density > 0 && density <= Double.MAX_VALUE
        ? density
        : checkedDensity(regions[zone], () -> x, density);
  }

  private double[] stateAt(Scenario.Region region, double[] x) {
    double[] state = new double[2 + x.length];
    state[0] = region.density().at(x);
    state[1] =
        checkedEnergy(region, region.material().apply(x), () -> x, state[0], region.heat().at(x));
    for (int c = 0; c < x.length; c++) {
      state[2 + c] = velocityAt(region, c, x);
    }
    return state;
  }

  private double checkedDensity(Scenario.Region region, Supplier<double[]> x, double density) {
    return checked(region.density(), x, density, density > 0, "finite and above 0");
  }

  private double energyAt(int zone, double[] x) {
    Profile heat = regions[zone].heat();
    return scenario.isCase()
        ? checkedEnergy(zone, () -> x, regions[zone].density().at(x), heat.at(x))
        : finite(heat, x);
  }

  private double finite(Profile field, double[] x) {
    double value = field.at(x);
    return Double.isFinite(value) ? value : checked(field, () -> x, value, true, "finite");
  }

  private double checkedEnergy(int zone, Supplier<double[]> x, double density, double given) {
    return checkedEnergy(regions[zone], materials[zone], x, density, given);
  }

  private double checkedEnergy(
      Scenario.Region region,
      Material material,
      Supplier<double[]> x,
      double givenDensity,
      double given) {
    Profile heat = region.heat();
    double density = checkedDensity(region, x, givenDensity);
    double specific = region.isPressure() ? material.energy(density, given) : given;
    double least = material.leastEnergy(density);
    // A law without a least energy may fail anywhere, so it is tried.
    if (least == Double.NEGATIVE_INFINITY && density > 0 && Double.isFinite(given)) {

      Optional<String> fault =
          material.fault(density, Double.isFinite(specific) ? specific : given / density);
      if (fault.isPresent() && complaint.isEmpty()) {
        complaint =
            Text.format(
                "%s: at %s, %s. Change its law or this state.",
                region.where(), SmallMatrices.text(x.get()), fault.get());
      }
    }
    if (Double.isFinite(given) && !Double.isFinite(specific)) {
      return checked(heat, x, specific, false, "one that the material can have at its density");
    }
    return checked(
        heat,
        x,
        specific,
        specific >= least - 1e-14 * Math.abs(least),
        "finite, and high enough for the material to have a real speed of sound");
  }

  /** One of a {@link RegionKernel}'s formulas, with the specific energy for the heat. */
  private double[][] evaluate(ZoneBlock block, double[][][] points, int formula) {
    double[][] values = block.table(points[0].length);
    double[] x = new double[points.length];
    for (int item = 0; item < values.length; item++) {
      for (int zone = 0; zone < block.count(); zone++) {
        for (int c = 0; c < x.length; c++) {
          x[c] = points[c][item][zone];
        }
        values[item][zone] = valueAt(block.first() + zone, formula, x);
      }
    }
    return values;
  }

  private double valueAt(int zone, int formula, double[] x) {
    return switch (formula) {
      case RegionKernel.DENSITY -> densityAt(zone, x);
      case RegionKernel.HEAT -> energyAt(zone, x);
      default ->
          fit != null && fit.velocities.containsKey(zone)
              ? 0
              : velocityAt(regions[zone], formula - RegionKernel.VELOCITY, x);
    };
  }

  @Override
  public double[][] density(ZoneBlock block, double[][][] points) {
    return evaluate(block, points, RegionKernel.DENSITY);
  }

  @Override
  public boolean interpolatesDensity() {
    return !scenario.isCase();
  }

  @Override
  public double[][] fill(Geometry zones) {
    ZoneBlock block = zones.block();
    double[][][] centres = block.apply(toCentre, zones.nodes());
    double[] centre = new double[centres.length];
    for (int zone = block.first(); zone < block.first() + block.count(); zone++) {
      for (int c = 0; c < centre.length; c++) {
        centre[c] = centres[c][0][zone - block.first()];
      }
      // Most zones have the material of the one before, which is admitted already.
      Material own = regions[zone].material().apply(centre);
      boolean repeats = zone > block.first() && own == materials[zone - 1];
      materials[zone] = repeats ? own : admitted(own);
    }
    if (fit != null) {
      return fitted(fit, zones);
    }
    // A material that was objected to may be impossible to evaluate.
    if (complaint.isEmpty()) {
      block.write(evaluate(block, zones.energyNodes(), RegionKernel.HEAT), energy, 0);
    }
    return density(block, zones.points());
  }

  private double[][] fitted(FirstStateFit fitter, Geometry zones) {
    ZoneBlock block = zones.block();
    double[][] densities = block.table(spaces.shape().points());
    double[][] energies = block.table(spaces.shape().l2Dofs());
    for (int column = 0; column < block.count(); column++) {
      int zone = block.first() + column;
      if (fitter.varies(regions[zone])) {
        fitter
            .fill(zones, column, regions[zone], this::checkedEnergy, densities, energies)
            .ifPresent(place -> checkedDensity(regions[zone], () -> place, 0));
      } else {
        boolean repeats = column > 0 && regions[zone].equals(regions[zone - 1]);
        int own = column;
        double[] x =
            repeats
                ? new double[0]
                : Arrays.stream(zones.energyNodes()).mapToDouble(table -> table[0][own]).toArray();
        fillColumn(densities, column, repeats ? densities[0][column - 1] : densityAt(zone, x));
        fillColumn(energies, column, repeats ? energies[0][column - 1] : energyAt(zone, x));
      }
    }
    if (cuts != null && complaint.isEmpty()) {
      cuts.fill(zones, regions, densities, energies, fitter.velocities);
    }
    block.write(energies, energy, 0);
    return densities;
  }

  private static void fillColumn(double[][] table, int column, double value) {
    for (double[] item : table) {
      item[column] = value;
    }
  }

  private Material admitted(Material material) {
    if (complaint.isEmpty()) {
      laws.objection(material).ifPresent(text -> complaint = scenario.where() + ": " + text);
    }
    return material;
  }

  /**
   * By component and row; between regions or on a periodic seam, their mean by mass. Collective.
   *
   * @param masses batched, by node
   */
  double[][] velocities(double[][] positions, double[] masses, Team team) {
    if (scenario.isCase() && !scenario.moves()) {
      return new double[positions.length][spaces.rows()];
    }
    double[][] velocities =
        scenario.regions().size() == 1
                && spaces.periods().isEmpty()
                && (fit == null || comm.max(fit.velocities.size()) == 0)
            ? atNodes(positions, team)
            : meansAtNodes(positions, masses, team);
    refuseComplaints();
    if (fit != null) {
      fit.drop(cuts().keySet());
      fit.heat(velocities, energy, comm);
    }
    return velocities;
  }

  private double velocityAt(Scenario.Region region, int component, double[] x) {
    return finite(region.velocity().get(component), x);
  }

  private double[][] atNodes(double[][] positions, Team team) {
    Scenario.Region region = scenario.regions().getFirst();
    double[][] velocities = new double[positions.length][spaces.rows()];
    team.forRanges(
        spaces.rows(),
        (_, from, to) -> {
          double[] x = new double[positions.length];
          for (int row = from; row < to; row++) {
            for (int c = 0; c < x.length; c++) {
              x[c] = positions[c][row];
            }
            for (int c = 0; c < x.length; c++) {
              velocities[c][row] = velocityAt(region, c, x);
            }
          }
        });
    return velocities;
  }

  private double[][] meansAtNodes(double[][] positions, double[] masses, Team team) {
    double[] totals = spaces.assemble(masses);
    double[][] velocities = new double[positions.length][];
    for (int c = 0; c < velocities.length; c++) {
      int component = c;
      Map<Integer, double[][]> own = fit == null ? Map.of() : fit.velocities;

      double[] momenta = new double[masses.length];
      new HostSweep(spaces, team)
          .run(
              block ->
                  block.write(
                      block.product(
                          block.read(masses, spaces.shape().nodes()),
                          evaluate(
                              block, block.gather(positions), RegionKernel.VELOCITY + component)),
                      momenta,
                      0));
      own.forEach(
          (zone, nodal) -> {
            for (int node = 0; node < nodal[component].length; node++) {
              int place = spaces.batching().at(zone, nodal[component].length, node);
              momenta[place] = masses[place] * nodal[component][node];
            }
          });
      double[] sums = spaces.assemble(momenta);
      Arrays.setAll(sums, row -> sums[row] / totals[row]);
      velocities[c] = sums;
    }
    return velocities;
  }
}
