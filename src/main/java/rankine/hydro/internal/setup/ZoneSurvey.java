package rankine.hydro.internal.setup;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import rankine.comm.Communicator;
import rankine.device.Batching;
import rankine.device.DoubleArray;
import rankine.device.ZoneShape;
import rankine.fem.HostSweep;
import rankine.fem.Rule;
import rankine.fem.Spaces;
import rankine.fem.ZoneBlock;
import rankine.fem.ZoneMap;
import rankine.hydro.HydroSettings;
import rankine.linalg.Machine;
import rankine.physics.Material;
import rankine.physics.ZoneLaws;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** One pass over the zones at t = 0, for all that follows from the geometry and the problem. */
public final class ZoneSurvey {
  /** On the device, by point: w ρ0h det J0, and the mass matrices' w ρ0 det J0. */
  final DoubleArray pointMasses;

  public final DoubleArray massWeights;

  /** On the device, by energy unknown: the inverse of the energy mass matrix's diagonal. */
  final DoubleArray localInverseDiagonal;

  /** Batched, by energy unknown: the initial energy, and Σ m_q ψ_j. */
  final double[] energy;

  final double[] moments;

  /** Batched, by node: the diagonal of the zone's mass matrix; and its row sums, under gravity. */
  public final double[] zoneDiagonals;

  final double[] zoneRowSums;

  /** By zone. */
  final Material[] materials;

  final double[] volumes;
  final double[] leastPointMasses;
  final double[] leastVolumes;

  /** By zone, for the fast solver: the range of ρ0 det J0. */
  public final double[] leastDensities;

  public final double[] greatestDensities;

  private final Spaces spaces;
  private final HydroSettings settings;
  private final InitialState initial;
  private final double[][] positions;
  private final HostSweep.Output pointMassOutput;
  private final HostSweep.Output weightOutput;
  private final HostSweep.Output diagonalOutput;
  private final ZoneMap toEnergyNodes;
  private final ZoneMap toCentre;
  private final ZoneMap fromPoints;
  private final ZoneMap fromPointsSquared;
  private final ZoneMap localFromPoints;
  private final ZoneMap localFromPointsSquared;

  ZoneSurvey(
      Machine machine,
      Spaces spaces,
      HydroSettings settings,
      InitialState initial,
      double[][] positions) {
    this.initial = initial;
    this.spaces = spaces;
    this.settings = settings;
    this.positions = positions;
    ZoneShape shape = spaces.shape();
    int zones = spaces.zoneCount();
    energy = new double[spaces.localLayout(machine).rows()];
    moments = new double[energy.length];
    zoneDiagonals = new double[spaces.restriction().nodeRows().length];
    zoneRowSums = new double[settings.hasGravity(spaces.dimension()) ? zoneDiagonals.length : 0];
    materials = new Material[zones];
    volumes = new double[zones];
    leastPointMasses = new double[zones];
    leastVolumes = new double[zones];
    leastDensities = new double[settings.solver() == HydroSettings.Solver.FAST ? zones : 0];
    greatestDensities = new double[leastDensities.length];
    toEnergyNodes = spaces.element().toLocalPoints();
    toCentre = spaces.element().toCentre();
    fromPoints = spaces.rule().values().transposed();
    fromPointsSquared = fromPoints.squared();
    localFromPoints = spaces.rule().localValues().transposed();
    localFromPointsSquared = localFromPoints.squared();
    HostSweep sweep = new HostSweep(spaces, machine.team());
    pointMassOutput = sweep.output(machine.device(), shape.points());
    weightOutput = sweep.output(machine.device(), shape.points());
    diagonalOutput = sweep.output(machine.device(), shape.locals());
    sweep.run(this::survey);
    pointMasses = pointMassOutput.array();
    massWeights = weightOutput.array();
    localInverseDiagonal = diagonalOutput.array();
  }

  private void survey(ZoneBlock block) {

    Rule rule = spaces.rule();
    double[][][] nodes = block.gather(positions);
    double[][] volume = block.volumes(rule, nodes);
    block.fold(volume, Double::sum, volumes);
    block.fold(volume, Math::min, leastVolumes);
    initial.materials(block, block.apply(toCentre, nodes), materials);

    double[][][] energyNodes = block.apply(toEnergyNodes, nodes);
    block.write(initial.energy(block, energyNodes), energy, 0);
    // The mass matrices take the density function itself, not its interpolant.
    double[][] weights =
        block.product(volume, initial.density(block, block.apply(rule.values(), nodes)));
    double[][] masses =
        initial.interpolatesDensity()
            ? block.product(
                volume, block.apply(rule.localValues(), initial.density(block, energyNodes)))
            : weights;
    pointMassOutput.put(block, masses);
    block.fold(masses, Math::min, leastPointMasses);
    block.write(block.apply(localFromPoints, masses), moments, 0);
    weightOutput.put(block, weights);
    diagonalOutput.put(block, block.reciprocals(block.apply(localFromPointsSquared, weights)));
    block.write(block.apply(fromPointsSquared, weights), zoneDiagonals, 0);
    if (zoneRowSums.length > 0) {
      block.write(block.apply(fromPoints, weights), zoneRowSums, 0);
    }
    if (leastDensities.length > 0) {
      for (int point = 0; point < rule.points(); point++) {
        for (int zone = 0; zone < block.count(); zone++) {
          weights[point][zone] /= rule.weights()[point];
        }
      }
      block.fold(weights, Math::min, leastDensities);
      block.fold(weights, Math::max, greatestDensities);
    }
  }

  /** Refuses a tangled mesh, and warns of a negative density. Collective. */
  void check(Communicator comm, Notices notices) {
    long tangled =
        (long) comm.sum((double) Arrays.stream(leastVolumes).filter(least -> !(least > 0)).count());
    if (tangled > 0) {
      throw new BadInputException(
          "the mesh has "
              + Text.count(tangled, "zone")
              + " with no volume at a quadrature point. Untangle or rescale the mesh.");
    }
    long negative =
        (long)
            comm.sum((double) Arrays.stream(leastPointMasses).filter(least -> least < 0).count());
    if (negative > 0) {
      notices.warn(
          "the initial density interpolates to below zero in "
              + Text.count(negative, "zone")
              + ", where a jump cuts through. Put zone faces on the jump, or lower -ot.");
    }
  }

  /**
   * The material's constants and h0 = (V / (N V_reference))^(1/d) / k for each zone, batched.
   * Collective.
   */
  double[] zoneParameters(Communicator comm) {
    double meanVolume = comm.sum(Arrays.stream(volumes).sum()) / (double) spaces.mesh().zoneCount();
    double length =
        StrictMath.pow(meanVolume / spaces.element().volume(), 1.0 / spaces.dimension())
            / spaces.orders().kinematic();
    Batching batching = spaces.batching();
    ZoneLaws laws = settings.problem().laws();
    int count = laws.parameters();
    Map<Material, double[]> byMaterial = new HashMap<>();
    double[] parameters = new double[(int) batching.length(materials.length, count)];
    for (int zone = 0; zone < materials.length; zone++) {
      double[] own =
          byMaterial.computeIfAbsent(
              materials[zone], material -> laws.parameters(material, length));
      for (int item = 0; item < count; item++) {
        parameters[batching.at(zone, count, item)] = own[item];
      }
    }
    return parameters;
  }
}
