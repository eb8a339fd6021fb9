package rankine.hydro.remap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.physics.Symmetry;

/** The remap's properties, on the CPU. */
class RemapTest {
  private static final SingleRemaps DEMANDS =
      new SingleRemaps(
          (name, value, least, most) ->
              assertTrue(value >= least && value <= most, name + " is " + value));

  private static Trial trial(String mesh, int dimension, int zones, int kinematic, int thermo) {
    return mesh.equals("framed")
        ? Trial.of(Meshes.framed(dimension), zones, kinematic, thermo)
        : Trial.of(Meshes.shuffled(dimension, zones, 1), 0, kinematic, thermo);
  }

  @Test
  void aWaveConverges() {
    DEMANDS.wave(2, 2.14e-3, 2.76e-4, 1.7);
  }

  @Test
  void aJumpKeepsItsBoundsAndItsMomentum() {
    DEMANDS.disc(2, 16, 3);
  }

  @Test
  void aPathThatFoldsIsHalved() {
    DEMANDS.twist();
  }

  @ParameterizedTest
  @CsvSource({
    "shuffled, 1, 9, 3, 2, PLANAR",
    "shuffled, 1, 9, 2, 1, CYLINDRICAL",
    "shuffled, 1, 9, 2, 1, SPHERICAL",
    "shuffled, 2, 5, 1, 0, PLANAR",
    "shuffled, 2, 5, 2, 2, AXISYMMETRIC",
    "framed, 2, 1, 2, 1, AXISYMMETRIC",
    "framed, 2, 1, 5, 3, PLANAR",
    "framed, 3, 1, 2, 1, PLANAR"
  })
  void massesAndEnergyAreConservedAndUniformFlowStays(
      String mesh, int dimension, int zones, int kinematic, int thermo, Symmetry symmetry) {
    Trial trial = trial(mesh, dimension, zones, kinematic, thermo).turned(symmetry);
    Trial.Result stirred = trial.smooth(Filling.stirredDrop(), Meshes::shear);
    assertEquals(0, stirred.drift(), 1e-13);
    assertTrue(Sample.difference(stirred.before(), stirred.after()) > 1e-3);

    // Pressure and velocity stay uniform across the interfaces of water and two gases.
    double[] speed = Arrays.copyOf(new double[] {100, 50, 25}, dimension);
    Trial.Result even =
        trial.withoutWalls().back(Filling.drop((_, _) -> 1e5, _ -> speed), Meshes::shear);
    List<Sample> after = even.after();
    assertEquals(0, even.drift(), 1e-13);
    assertEquals(0, Sample.most(after, at -> Math.abs(at.pressure() / 1e5 - 1)), 1e-8);
    assertEquals(
        0,
        Sample.most(after, at -> SmallMatrices.norm(SmallMatrices.plus(at.velocity(), -1, speed))),
        1e-8);
    assertEquals(
        0, Sample.most(after, at -> Math.abs(Arrays.stream(at.fractions()).sum() - 1)), 1e-13);
    assertTrue(
        Sample.most(after, at -> -Arrays.stream(at.fractions()).min().orElseThrow()) < 1e-12);
    assertTrue(Sample.most(after, at -> at.fractions()[1] * (1 - at.fractions()[1])) > 1e-3);
  }

  @ParameterizedTest
  @CsvSource({"2, 5, 3, 2", "3, 3, 2, 1", "3, 2, 2, 2"})
  void theNumberingOfVerticesChangesNothing(int dimension, int zones, int kinematic, int thermo) {
    Filling filling = Filling.stirredDrop();
    Trial.Result plain =
        Trial.of(Meshes.box(dimension, zones), 0, kinematic, thermo).smooth(filling, Meshes::shear);
    Trial.Result shuffled =
        trial("shuffled", dimension, zones, kinematic, thermo).smooth(filling, Meshes::shear);
    assertEquals(0, Sample.difference(plain.after(), shuffled.after()), 1e-9);
  }

  @ParameterizedTest
  @CsvSource({
    "shuffled, 1, 9, cpu2, 1, 3",
    "framed, 2, 2, cpu1, 1, 4",
    "shuffled, 3, 3, cpu, 1, 3",
    "shuffled, 3, 5, cpu, 2, 1"
  })
  void ranksThreadsAndLanesChangeNothing(
      String mesh, int dimension, int zones, String device, int threads, int ranks) {
    Trial trial = trial(mesh, dimension, zones, 2, 1);
    Trial.Result alone = trial.smooth(Filling.stirredDrop(), Meshes::shear);
    Trial.Result spread =
        trial.on(device, threads, ranks).smooth(Filling.stirredDrop(), Meshes::shear);
    assertEquals(alone.outcome().substeps(), spread.outcome().substeps());
    assertEquals(0, Sample.difference(alone.after(), spread.after()), 1e-9);
  }

  @ParameterizedTest
  @CsvSource({"3, 3, 2, 27", "2, 2, 12, 2"})
  void manyMaterialsAndHighDegreesKeepAUniformPressure(
      int dimension, int zones, int degree, int materials) {
    Trial.Result result =
        trial("shuffled", dimension, zones, degree, degree - 1)
            .smooth(Filling.patchwork(zones, materials), Meshes::shear);
    assertEquals(0, result.drift(), 1e-12);
    assertEquals(0, Sample.most(result.after(), at -> Math.abs(at.pressure() - 1)), 1e-9);
    assertTrue(Sample.difference(result.before(), result.after()) > 1e-3);
  }

  @Test
  void smoothingKeepsAStretchedLatticeAndDampsAZigzag() {
    Trial trial = Trial.of(Meshes.box(2, 4), 0, 1, 0);
    Filling gas = Filling.air((_, _) -> 1, _ -> new double[2]);
    Trial.Result stretched = trial.smooth(gas, x -> new double[] {0.7 * x[0], 1.2 * x[1]});
    assertEquals(0, Sample.most(stretched.after(), at -> Math.abs(at.volume() * 64 - 0.84)), 1e-13);

    // The middle column of nodes has two of its four neighbours on it, so it goes back by a
    // quarter. The barrier takes no notice of a squeeze that the whole mesh shares.
    double[] moved = new double[1];
    trial.run(
        gas,
        x -> new double[] {x[0] == 0.5 ? 0.6 : x[0], 0.01 * x[1]},
        rig -> {
          Remap.Outcome outcome = rig.remap.apply(rig.state);
          double[] first = rig.first.read()[0];
          int row =
              IntStream.range(0, first.length).filter(i -> first[i] == 0.5).findAny().orElseThrow();
          moved[0] = rig.state.position().read()[0][row];
          return outcome;
        });
    assertEquals(0.575, moved[0], 1e-14);
  }

  @ParameterizedTest
  @CsvSource({"2, 1, PLANAR", "2, 3, AXISYMMETRIC", "3, 2, PLANAR"})
  void nothingCrossesACurvedWall(int dimension, int degree, Symmetry symmetry) {
    Trial arched = WallTrials.arched(dimension, 3, degree).turned(symmetry);
    Trial.Result result = WallTrials.slideBack(arched, Filling.stirredDrop(), 0.1);
    assertEquals(0, result.outcome().halvings());
    assertEquals(0, result.drift(), 1e-13);
    assertEquals(
        0,
        Sample.most(result.after(), at -> Math.abs(Arrays.stream(at.fractions()).sum() - 1)),
        1e-13);
  }

  @Test
  void slidingAlongACurvedWallDisturbsTheGasOnlyByTheErrorOfItsShape() {
    Filling gas = Filling.air((_, _) -> 1, _ -> new double[2]);
    double[] errors =
        IntStream.of(8, 16)
            .mapToObj(
                zones -> WallTrials.slideBack(WallTrials.arched(2, zones, 2), gas, 0.4 / zones))
            .mapToDouble(result -> Sample.most(result.after(), at -> Math.abs(at.density() - 1)))
            .toArray();
    assertTrue(errors[1] < 1e-3 && errors[1] < errors[0] / 3.5, Arrays.toString(errors));
  }

  @Test
  void aPathThatWouldEmptyTheZonesOnACurvedWallIsHalved() {
    Trial.Result result =
        WallTrials.slideBack(WallTrials.arched(2, 10, 3), Filling.stirredDrop(), 0.25);
    assertTrue(result.outcome().halvings() > 0);
    assertEquals(0, result.drift(), 1e-12);
    assertTrue(result.after().stream().allMatch(at -> at.mass() > 0));
  }

  @ParameterizedTest
  @CsvSource({"2, 6, 1", "2, 3, 4", "3, 4, 2"})
  void smoothingCrushesNoZoneAgainstAnObstacle(int dimension, int zones, int degree) {
    Trial box = Trial.of(Meshes.shuffled(dimension, zones, 1), 0, degree, degree - 1);
    Trial.Result result = WallTrials.dented(box, 30);
    double least = leastVolume(result.after()) / leastVolume(result.before());
    assertEquals(0, result.outcome().halvings());
    assertTrue(least > 0.05 && least < 0.5, "the least volume is " + least + " of what it was");
  }

  @Test
  void theNumberingOfVerticesDoesNotChangeTheBarrier() {
    Trial.Result plain = WallTrials.dented(Trial.of(Meshes.box(2, 4), 0, 2, 1), 8);
    Trial.Result shuffled = WallTrials.dented(trial("shuffled", 2, 4, 2, 1).on("cpu", 1, 3), 8);
    assertEquals(0, Sample.difference(plain.after(), shuffled.after()), 1e-9);
  }

  private static double leastVolume(List<Sample> samples) {
    return -Sample.most(samples, at -> -at.volume());
  }

  @Test
  void aTargetThatIsNoMeshIsSkipped() {
    Trial.Result result =
        Trial.of(Meshes.box(2, 3), 0, 2, 1)
            .run(
                Filling.stirredDrop(),
                Meshes::shear,
                rig -> {
                  Vector target = rig.first.layout().vector();
                  target.combine(target, Double.NaN, rig.first);
                  return rig.remap.moveTo(rig.state, target);
                });
    assertTrue(result.outcome().skipped());
    assertEquals(0, Sample.difference(result.before(), result.after()));
  }

  @Test
  void theDerivedMassesAreThoseOfThePoints() {
    Trial.of(Meshes.framed(2), 1, 2, 1)
        .on("cpu", 1, 2)
        .run(
            Filling.stirredDrop(),
            Meshes::shear,
            rig -> {
              Remap.Outcome outcome = rig.remap.apply(rig.state);
              rig.checkDerived();
              return outcome;
            });
  }
}
