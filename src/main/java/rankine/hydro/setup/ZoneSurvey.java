package rankine.hydro.setup;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.device.DoubleArray;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Rule;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scenario;
import rankine.hydro.mass.MassWeights;
import rankine.linalg.Machine;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** One pass over the zones, for all that follows from the nodes and the density. */
public final class ZoneSurvey {
  /** A zone this many times as large or as small as the mean spoils the standard viscosity. */
  private static final double GRADED = 3;

  /** On the device, by point: w ρ0h det J0, and the mass matrices' w ρ0 det J0. */
  final DoubleArray pointMasses;

  final DoubleArray massWeights;

  /** On the device, by energy unknown: the inverse of the energy mass matrix's diagonal. */
  final DoubleArray localInverseDiagonal;

  /** Batched, by energy unknown: Σ m_q ψ_j. */
  final double[] moments;

  /**
   * Batched, by node: the diagonal of the zone's mass matrix; and its row sums, under gravity or
   * for a case that starts in motion.
   */
  final double[] zoneDiagonals;

  final double[] zoneRowSums;

  /** By zone. */
  final double[] volumes;

  /** By zone: the volume of its solid of revolution, or its own. */
  private final double[] solidVolumes;

  final double[] leastPointMasses;
  final double[] leastVolumes;

  /** By zone, for the fast solver: the range of ρ0 det J0. */
  final double[] leastDensities;

  final double[] greatestDensities;

  private final Spaces spaces;

  /**
   * Whether the mass matrices take the points' masses, as they do but under Laghos's conventions.
   */
  private final boolean weighsByMass;

  private final Symmetry symmetry;
  private final HostSweep.Output pointMassOutput;
  private final HostSweep.Output weightOutput;
  private final HostSweep.Output diagonalOutput;
  private final ZoneMap toEnergyNodes;
  private final ZoneMap fromPoints;
  private final ZoneMap fromPointsSquared;
  private final ZoneMap localFromPoints;
  private final ZoneMap localFromPointsSquared;

  ZoneSurvey(
      Machine machine,
      Spaces spaces,
      HydroSettings settings,
      Contents contents,
      double[][] positions) {
    weighsByMass = settings.remapping().isOn() || !contents.interpolatesDensity();
    this.spaces = spaces;
    ZoneShape shape = spaces.shape();
    int zones = spaces.zoneCount();
    moments = new double[spaces.localLayout(machine).rows()];
    zoneDiagonals = new double[spaces.restriction().nodeRows().length];
    zoneRowSums =
        new double
            [settings.physics().hasGravity()
                    || (settings.problem().isCase() && settings.problem().moves())
                ? zoneDiagonals.length
                : 0];
    volumes = new double[zones];
    symmetry = settings.problem().symmetry();
    solidVolumes = symmetry == Symmetry.PLANAR ? volumes : new double[zones];
    leastPointMasses = new double[zones];
    leastVolumes = new double[zones];
    leastDensities = new double[settings.solver() == HydroSettings.Solver.FAST ? zones : 0];
    greatestDensities = new double[leastDensities.length];
    toEnergyNodes = spaces.element().toLocalPoints();
    fromPoints = spaces.rule().values().transposed();
    fromPointsSquared = fromPoints.squared();
    localFromPoints = spaces.rule().localValues().transposed();
    localFromPointsSquared = localFromPoints.squared();
    HostSweep sweep = new HostSweep(spaces, machine.team());
    pointMassOutput = sweep.output(machine.device(), shape.points());
    weightOutput = weighsByMass ? pointMassOutput : sweep.output(machine.device(), shape.points());
    diagonalOutput = sweep.output(machine.device(), shape.l2Dofs());
    sweep.run(block -> survey(block, contents, positions));
    pointMasses = pointMassOutput.array();
    massWeights = weightOutput.array();
    localInverseDiagonal = diagonalOutput.array();
  }

  private void survey(ZoneBlock block, Contents contents, double[][] positions) {
    Rule rule = spaces.rule();
    double[][][] nodes = block.gather(positions);
    double[][] volume = block.volumes(rule, nodes);
    block.fold(volume, ZoneBlock.Fold.SUM, volumes);
    block.fold(volume, ZoneBlock.Fold.LEAST, leastVolumes);

    double[][][] energyNodes = block.apply(toEnergyNodes, nodes);

    // The mass matrices take the density function itself, not its interpolant.
    double[][][] points = block.apply(rule.values(), nodes);
    if (symmetry != Symmetry.PLANAR) {
      volume = block.product(volume, block.evaluate(points, symmetry::weight));
      block.fold(volume, ZoneBlock.Fold.SUM, solidVolumes);
      block.fold(volume, ZoneBlock.Fold.LEAST, leastVolumes);
    }
    double[][] weights =
        block.product(
            volume,
            contents.fill(new Contents.Geometry(block, nodes, points, energyNodes, volume)));
    double[][] masses =
        contents.interpolatesDensity()
            ? block.product(
                volume, block.apply(rule.localValues(), contents.density(block, energyNodes)))
            : weights;
    weights = weighsByMass ? masses : weights;
    pointMassOutput.put(block, masses);
    block.fold(masses, ZoneBlock.Fold.LEAST, leastPointMasses);
    block.write(block.apply(localFromPoints, masses), moments, 0);
    if (!weighsByMass) {
      weightOutput.put(block, weights);
    }
    diagonalOutput.put(block, block.reciprocals(block.apply(localFromPointsSquared, weights)));
    if (zoneRowSums.length > 0) {
      block.write(block.apply(fromPoints, weights), zoneRowSums, 0);
    }
    block.write(block.apply(fromPointsSquared, weights), zoneDiagonals, 0);
    if (leastDensities.length > 0) {
      for (int point = 0; point < rule.points(); point++) {
        for (int zone = 0; zone < block.count(); zone++) {
          weights[point][zone] /= rule.weights()[point];
        }
      }
      block.fold(weights, ZoneBlock.Fold.LEAST, leastDensities);
      block.fold(weights, ZoneBlock.Fold.GREATEST, greatestDensities);
    }
  }

  /** Collective. */
  void refuseTangles(Communicator comm) {
    long tangled = count(comm, leastVolumes, least -> !(least > 0));
    if (tangled > 0) {
      throw new BadInputException(
          "the mesh has "
              + Text.count(tangled, "zone")
              + " with no volume at a quadrature point. Untangle or rescale the mesh.");
    }
  }

  /** Collective. */
  void warnOfNegativeMass(Communicator comm, Notices notices) {
    long negative = count(comm, leastPointMasses, least -> least < 0);
    if (negative > 0) {
      notices.warn(
          "the initial density interpolates to below zero in "
              + Text.count(negative, "zone")
              + ", where a jump cuts through. Put zone faces on the jump, or lower -ot.");
    }
  }

  /** The zones of all ranks that have a point whose mass is not positive. Collective. */
  long zonesWithoutMass(Communicator comm) {
    return count(comm, leastPointMasses, least -> !(least > 0));
  }

  private static long count(Communicator comm, double[] byZone, DoublePredicate test) {
    return (long) comm.sum((double) Arrays.stream(byZone).filter(test).count());
  }

  /** Refuses a point without a finite, positive mass. Collective. */
  void demandMass(Communicator comm) {
    if (zonesWithoutMass(comm) > 0 || !Double.isFinite(mass(comm))) {
      throw new BadInputException("the density must be finite and above 0 at every point.");
    }
  }

  /** Of the whole mesh. Collective. */
  double volume(Communicator comm) {
    return comm.sum(Arrays.stream(volumes).sum());
  }

  /** Collective. */
  double meanDensity(Communicator comm) {
    return mass(comm) / comm.sum(Arrays.stream(solidVolumes).sum());
  }

  /** Warns if the standard viscosity's one length is far from that of some zone. Collective. */
  void warnOfGrading(Communicator comm, String remedy, Notices notices) {
    DoubleSummaryStatistics range = Arrays.stream(volumes).summaryStatistics();
    double mean = volume(comm) / (double) spaces.mesh().zoneCount();
    double least = Math.pow(-comm.max(-range.getMin()) / mean, 1.0 / spaces.dimension());
    double greatest = Math.pow(comm.max(range.getMax()) / mean, 1.0 / spaces.dimension());
    if (least < 1 / GRADED || greatest > GRADED) {
      notices.warn(
          "the zones are from %.2g to %.2g times the mean size, but the standard viscosity takes that mean in all, so it smears shocks in the small ones and is too weak in the large ones. %s",
          least, greatest, remedy);
    }
  }

  /**
   * The kinetic energy of the centre of mass, for these velocities by component and row.
   * Collective.
   */
  double frameEnergy(Machine machine, Scenario scenario, double[][] velocities) {
    Communicator comm = machine.comm();
    // One-sided walls fix the frame.
    if (!scenario.isCase() || !scenario.walls().isEmpty() || comm.max(zoneRowSums.length) == 0) {
      return 0;
    }
    double[] rowSums = spaces.assemble(zoneRowSums);
    int owned = spaces.continuousLayout(machine).owned();
    double square = 0;
    for (int c = 0; c < velocities.length; c++) {
      double[] own = velocities[c];
      double momentum =
          comm.sum(IntStream.range(0, owned).mapToDouble(row -> rowSums[row] * own[row]).sum());
      square += symmetry != Symmetry.PLANAR && c == symmetry.radialAxis() ? 0 : momentum * momentum;
    }
    return square / mass(comm) / 2;
  }

  /** Of the whole mesh. Collective. */
  private double mass(Communicator comm) {
    return comm.sum(Arrays.stream(moments).sum());
  }

  MassWeights masses() {
    return new MassWeights(massWeights, zoneDiagonals, leastDensities, greatestDensities);
  }
}
