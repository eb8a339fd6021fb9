package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The quick rows of {@link AccuracyTable}, and smaller versions of the others. */
class DemandsTest {
  @TempDir Path folder;

  @Test
  void theQuickDemandsAreMet() {
    Demands demands = new Demands(folder);
    demands.kidder();
    demands.formula(2);
    demands.energy();
    assertEquals(List.of(), demands.missed());
  }

  @Test
  void onlyTheLimitedViscosityKeepsTheOrderOfSmoothFlow() {
    Demands demands = new Demands(folder);
    double coarse = demands.soundError(8, 2, "[run]");
    assertEquals(2.8e-3, coarse, 1e-4);
    assertTrue(demands.soundError(16, 2, "[run]") < coarse / 7);
    assertEquals(0.27, demands.soundError(8, 2, Demands.STANDARD), 0.01);
  }

  @Test
  void aLongZoneThatNoWaveReachesChangesNothing() {
    Measured even = Measured.of(Cases.edited(folder, "data/cases/sod-even.toml").maxSteps(40));
    Measured graded =
        Measured.of(Cases.edited(folder, "data/cases/sod-long-zone.toml").maxSteps(40));
    double kinetic = even.integral(at -> at.density() * at.v()[0] * at.v()[0]);
    assertEquals(
        kinetic, graded.integral(at -> at.density() * at.v()[0] * at.v()[0]), 1e-9 * kinetic);
  }

  @Test
  void theSphericalShockOfNohIsInPlace() {
    Measured sphere = Measured.of(Cases.edited(folder, "meshes/noh-spherical.toml", "100", "25"));
    assertEquals(0.2, sphere.front(35), 0.02);
    assertEquals(0, sphere.imbalance(), 1e-12);
  }

  @Test
  void platesReachTheirHugoniotState() {
    Measured plates = Measured.of(Cases.edited(folder, "meshes/plate-impact.toml", "240", "48"));
    double pressure = plates.median(at -> at.density() > 9500, Measured.Point::pressure);
    assertEquals(1, pressure / (8930 * 4685.0 * 500), 0.01);
    assertEquals(1, plates.front(9460) / (4685 * 0.8e-6), 0.02);
  }

  @Test
  void theFloorBoundsTheTension() {
    for (double floor : new double[] {-1e9, -1e11}) {
      Measured plates =
          Measured.of(
              Cases.edited(folder, "meshes/plate-impact.toml", "240", "12", "-1e9", "" + floor)
                  .finalTime(6e-6));
      // Where the release waves meet, metal that bears little tension is pulled apart.
      double least =
          plates.points().stream().mapToDouble(Measured.Point::density).min().orElseThrow();
      assertEquals(floor == -1e9, least < 7000, "" + least);
    }
  }
}
