package rankine.hydro.internal.remap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.linalg.Small;
import rankine.linalg.Vector;
import rankine.mesh.BaseMesh;
import rankine.mesh.MappedMesh;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;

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
        0, Sample.most(after, at -> Small.norm(Small.plus(at.velocity(), -1, speed))), 1e-8);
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
    // quarter.
    double[] moved = new double[1];
    trial.run(
        gas,
        x -> new double[] {x[0] == 0.5 ? 0.6 : x[0], x[1]},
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

  @Test
  void aCurvedWallKeepsItsNodesAndRefusesTheFirstMeshAsTarget() {
    BaseMesh box = Meshes.box(2, 4);
    BaseMesh arched =
        new MappedMesh(box, x -> x[1] *= 1 + 0.2 * Math.sin(3 * x[0]), box::boundaryAttribute);
    Trial.Result result =
        Trial.of(arched, 0, 2, 1)
            .run(
                Filling.stirredDrop(),
                x -> new double[] {x[0] + 0.05 * Math.sin(Math.PI * x[0]), x[1]},
                rig -> {
                  String message =
                      assertThrows(BadInputException.class, () -> rig.remap(Remap.Target.INITIAL))
                          .getMessage();
                  assertTrue(message.contains("'smooth'"), message);
                  return rig.remap.apply(rig.state);
                });
    assertEquals(0, Sample.change(result.before(), result.after(), Sample::volume), 1e-14);
    assertEquals(0, result.drift(), 1e-13);
    assertTrue(Sample.difference(result.before(), result.after()) > 1e-3);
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
