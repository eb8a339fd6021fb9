package rankine.hydro.remap;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.physics.Symmetry;

/** The GPU's remap against the CPU's. */
class RemapGpuTest {
  @Tag("gpu")
  @ParameterizedTest(name = "{0}D, {1} zones, -ok {2} -ot {3}, {4}, mixed: {5}")
  @CsvSource({
    "3, 5, 2, 1, PLANAR, true",
    "3, 2, 6, 5, PLANAR, false",
    "2, 7, 3, 2, AXISYMMETRIC, true",
    "1, 70, 2, 1, PLANAR, true"
  })
  void theDevicesAgree(
      int dimension, int zones, int kinematic, int thermo, Symmetry symmetry, boolean mixed) {
    Trial trial =
        Trial.of(Meshes.shuffled(dimension, zones, 2), 0, kinematic, thermo).turned(symmetry);
    Filling filling =
        mixed ? Filling.stirredDrop() : Filling.air((x, _) -> Filling.wave(x), Filling::swirl);
    Trial.Result gpu =
        trial
            .on("cuda", 1, 1)
            .run(
                filling,
                Meshes::shear,
                rig -> {
                  Remap.Outcome outcome = rig.remap.apply(rig.state);
                  rig.checkDerived();
                  return outcome;
                });
    Trial.Result cpu = trial.smooth(filling, Meshes::shear);
    assertEquals(cpu.outcome().substeps(), gpu.outcome().substeps());
    assertEquals(0, gpu.drift(), 1e-12);
    assertEquals(0, Sample.difference(cpu.after(), gpu.after()), 1e-8);
  }

  @Tag("gpu")
  @Test
  void theDevicesAgreeOnACurvedWall() {
    Trial arched = WallTrials.arched(3, 3, 2);
    Trial.Result gpu = WallTrials.slideBack(arched.on("cuda", 1, 1), Filling.stirredDrop(), 0.1);
    Trial.Result cpu = WallTrials.slideBack(arched, Filling.stirredDrop(), 0.1);
    assertEquals(0, Sample.difference(cpu.after(), gpu.after()), 1e-8);
  }

  @Tag("gpu")
  @Test
  void theDevicesAgreeOnCrushedZones() {
    Trial box = Trial.of(Meshes.shuffled(3, 4, 2), 0, 2, 1);
    Trial.Result gpu = WallTrials.dented(box.on("cuda", 1, 2), 8);
    assertEquals(0, Sample.difference(WallTrials.dented(box, 8).after(), gpu.after()), 1e-8);
  }

  @Tag("gpu")
  @Test
  void ranksOnAGpuAgreeWithOneOnACpu() {
    Trial trial = Trial.of(Meshes.shuffled(3, 3, 2), 0, 2, 1);
    Trial.Result gpu = trial.on("cuda", 1, 2).back(Filling.stirredDrop(), Meshes::shear);
    Trial.Result cpu = trial.back(Filling.stirredDrop(), Meshes::shear);
    assertEquals(0, Sample.difference(cpu.after(), gpu.after()), 1e-8);
  }
}
