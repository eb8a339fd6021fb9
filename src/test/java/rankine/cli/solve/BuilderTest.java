package rankine.cli.solve;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.cli.flags.CaseOptions;
import rankine.hydro.HydroSettings;
import rankine.hydro.Simulation;
import rankine.hydro.SimulationBuilder;
import rankine.hydro.Sizes;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.io.cases.CaseFile;
import rankine.linalg.Machines;
import rankine.physics.Sedov;

/** The library's builder and the command line describe the same runs. */
class BuilderTest {
  private static void assertSame(String flags, SimulationBuilder builder) {
    Job job =
        Job.of(
            CaseOptions.expand(SolveCommand.parser().parse(Run.split(flags))), 1, Machines.SILENT);
    HydroSettings found = builder.settings();
    assertEquals(job.settings().problem().name(), found.problem().name());
    for (Setting<?> setting : Settings.all()) {
      if (!Settings.CELLS.contains(setting) && !Settings.WIDTHS.contains(setting)) {
        assertEquals(
            job.settings().options().get(setting), found.options().get(setting), setting.name());
      }
    }
    assertEquals(job.sizes(), Sizes.of(builder.plan(), found.orders()));
    assertEquals(job.mesh().base().bounds().width(0), builder.plan().base().bounds().width(0));
  }

  @Test
  void theDefaultsAreTheSame() {
    assertSame("-p 1", Simulation.builder(new Sedov(1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"noh", "saltzman", "water-air", "obstacles"})
  void aCaseLoadsTheSame(String name) {
    Path file = Path.of("meshes", name + ".toml");
    assertSame("--case " + file, CaseFile.load(file, Machines.SILENT));
  }
}
