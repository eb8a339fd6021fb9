package rankine.hydro.remap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static rankine.hydro.Remapping.Target.INITIAL;
import static rankine.hydro.Remapping.Target.SMOOTH;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.hydro.Cases;
import rankine.hydro.Composition;
import rankine.hydro.Demands;
import rankine.hydro.RemapDemands;
import rankine.hydro.Remapped;
import rankine.hydro.Remapping;
import rankine.hydro.Simulation;
import rankine.hydro.SimulationBuilder;
import rankine.io.cases.CaseFile;
import rankine.io.cases.CaseOutput;
import rankine.io.probe.Probes;
import rankine.linalg.Machines;
import rankine.linalg.SmallMatrices;
import rankine.physics.Problem;
import rankine.support.BadInputException;

/** Whole runs with a remap: the quick rows of {@link RemapDemands}, and each thing it goes with. */
@Tag("slow")
class RemapRunTest {
  /** Two gases in a vortex. A test adds the mesh and the boundary. */
  static final String VORTEX =
      """
      run.final_time = 9
      material.gas = { eos = 'ideal_gas', gamma = 1.4 }
      material.liquid = { eos = 'stiffened_gas', gamma = 3, p_inf = 2 }
      region = [
        { material = 'gas', density = 1, pressure = 1, velocity = ['0.5 - y', 'x - 0.5'] },
        { material = 'liquid', density = 3, pressure = 1.5, velocity = ['0.5 - y', 'x - 0.5'], half_space = { point = [0.5, 0], toward = [1, 0] } },
      ]
      """;

  static final String BOX = "mesh.box = { low = [0, 0], high = [1, 1], zones = [4, 4] }\n";
  static final String DISC = "mesh.file = '" + Path.of("meshes/disc.msh").toAbsolutePath() + "'\n";
  static final String SLIP = "boundary = [{ type = 'slip' }]\n";

  @TempDir Path folder;

  private SimulationBuilder brief(String text) {
    return RemapDemands.usual(Cases.load(folder, text), SMOOTH, 2).maxSteps(30).remapEvery(3);
  }

  @Test
  void theQuickDemandsAreMet() {
    Demands table = new Demands();
    RemapDemands demands = new RemapDemands(table, folder);
    demands.drivenMesh(2, 8, 2, 2e-4);
    demands.sod(SMOOTH);
    // The error is of first order, so this is the demand on 32² zones, times four.
    demands.sedov(SMOOTH, 0.22, 8, 8);
    demands.triplePoint(INITIAL, 5, 1100);
    demands.piston();
    demands.vortex(INITIAL, 2, 2.2e-3);
    demands.conservation();
    assertEquals(List.of(), table.missed());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cylindrical", "spherical"})
  void aRadialRunKeepsItsMassesAndEnergy(String symmetry) {
    String text =
        VORTEX.replace("'0.5 - y', 'x - 0.5'", "'x * (1 - x)'").replace(", 0]", "]")
            + SLIP
            + "mesh = { box = { low = [0], high = [1], zones = [8] }, symmetry = '%s' }"
                .formatted(symmetry);
    Remapped run = Remapped.of(brief(text).remap(INITIAL));
    assertEquals(0, run.drift(), 1e-11);
    assertTrue(run.greatest(at -> at.fractions()[0] * at.fractions()[1]) > 1e-3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          gravity = [0.3, -1]                             | { type = 'slip' }
          run.viscosity = 'limited'                       | { type = 'fixed' }
          mesh.transform = ['x + 0.3 * y', 'y + 0.2 * x'] | { type = 'slip' }
          gravity = [1, 0]                                | { type = 'slip' }, { attribute = 'x_low', type = 'piston', velocity = [0.2, 0] }
          gravity = [1, 0]                                | { type = 'slip' }, { attribute = 'x_low', type = 'piston', velocity = ['t * y', 0] }
          mesh.symmetry = 'axisymmetric'                  | { type = 'slip' }
          mesh.transform = ['x + y * y * (1 + x) / 4', 'y'] | { type = 'slip' }, { attribute = 'x_low', type = 'piston', velocity = [0.2, 0] }
          """)
  void massesStayAndTheWorkExplainsTheEnergy(String more, String boundary) {
    Remapped run = Remapped.of(brief(VORTEX + BOX + more + "\nboundary = [" + boundary + "]"));
    assertEquals(0, run.drift(), 1e-11);
    assertTrue(run.greatest(at -> at.fractions()[0] * at.fractions()[1]) > 1e-3);
  }

  /**
   * Gases at rest and at one pressure keep their own densities, 1 and 3, however a remap mixes
   * them.
   */
  @Test
  void aMixedZoneHasItsMaterialsDensitiesTimesTheirFractions() {
    String atRest = VORTEX.replace("'0.5 - y', 'x - 0.5'", "0, 0").replace("1.5", "1");
    try (Simulation simulation = brief(atRest + BOX + SLIP).build()) {
      Composition composition = simulation.composition().orElseThrow();
      double[][] position = simulation.fields().position();
      Arrays.setAll(position[0], node -> position[0][node] * (1.2 - 0.2 * position[0][node]));
      composition.moveTo(position);
      double[][] fractions = composition.fractions();

      assertTrue(Arrays.stream(fractions[0]).anyMatch(share -> share > 0.05 && share < 0.95));
      assertArrayEquals(
          SmallMatrices.plus(fractions[0], 3, fractions[1]), simulation.density(), 1e-10);
    }
  }

  @Test
  void noGasLeaksThroughACurvedWall() {
    Remapped run = Remapped.of(brief(VORTEX + DISC + SLIP));
    assertEquals(0, run.drift(), 1e-11);
    assertTrue(run.greatest(at -> at.fractions()[0] * at.fractions()[1]) > 1e-3);
  }

  @Test
  void aSpinAlongACurvedWallConverges() {
    String spin =
        """
        run.final_time = 0.2
        material.gas = { eos = 'ideal_gas', gamma = 1.4 }
        region = [{ material = 'gas', density = 1, pressure = '2 + (x^2 + y^2) / 2', velocity = ['-y', 'x'] }]
        """;
    for (Remapping.Target target : RemapDemands.TARGETS) {
      double[] errors = new double[2];
      for (int level = 0; level < errors.length; level++) {
        Remapped run =
            Remapped.of(
                RemapDemands.usual(Cases.load(folder, spin + DISC + SLIP), target, 2)
                    .refine(level));
        assertEquals(0, run.drift(), 1e-11);
        errors[level] =
            run.sum(at -> at.volume() * Math.hypot(at.v()[0] + at.x()[1], at.v()[1] - at.x()[0]));
      }
      assertTrue(errors[1] < 1.5e-3 && errors[1] < errors[0] / 2, Arrays.toString(errors));
    }
  }

  @Test
  void gravityFollowsTheMasses() {
    // The remap keeps the energy, so all else that moves the potential energy is gravity's work.
    Cases.with(
        brief(VORTEX + BOX + SLIP + "gravity = [0.3, -1]").cgTolerance(1e-14),
        simulation -> {
          double before = potential(Remapped.measure(simulation, _ -> {}));
          double after = potential(Remapped.measure(simulation, Simulation::run));
          double byRemaps = simulation.composition().orElseThrow().ledger().potentialChange();
          assertTrue(Math.abs(byRemaps) > 1e-6);
          assertEquals(after - before, byRemaps - simulation.work().gravity(), 1e-12);
          return after;
        });
  }

  private static double potential(Remapped run) {
    return run.sum(at -> at.mass() * (at.x()[1] - 0.3 * at.x()[0]));
  }

  @Test
  void aSingleMaterialMayHaveAnyLaw() {
    String tube =
        """
        mesh.box = { low = [0], high = [1], zones = [20] }
        run.final_time = 0.1
        region = [{ material = 'it', density = '1 + (x < 0.5)', pressure = '1 + 2 * (x < 0.5)' }]
        """
            + SLIP;
    double[][][] energies =
        List.of("eos = 'ideal_gas', gamma = 1.4", "eos = 'formula', pressure = '0.4 * rho * e'")
            .stream()
            .map(
                law ->
                    Cases.with(
                        brief(tube + "material.it = { " + law + " }").remap(INITIAL),
                        simulation -> {
                          simulation.run();
                          return simulation.fields().energy();
                        }))
            .toArray(double[][][]::new);
    for (int zone = 0; zone < 20; zone++) {
      assertArrayEquals(energies[0][zone], energies[1][zone], 1e-7);
    }
  }

  @Test
  void outputShowsOnePressureAcrossMixedZones() throws IOException {
    String resting =
        VORTEX
            .replace("1.5", "1")
            .replace("'0.5 - y', 'x - 0.5'", "0, 0")
            .replace("p_inf = 2", "p_inf = 6e3");
    CaseOutput line =
        new CaseFile(
                "line",
                "version = 2\n"
                    + resting
                    + BOX
                    + "lineout = [{ name = 'a', from = [0, 0.4], to = [1, 0.4], points = 50 }]",
                Map.of())
            .output(2);
    Cases.with(
        brief(resting + BOX + SLIP),
        simulation -> {
          double[][] x = simulation.fields().position();
          Arrays.setAll(x[0], node -> x[0][node] + 0.4 * x[0][node] * (1 - x[0][node]));
          simulation.composition().orElseThrow().moveTo(x);
          assertTrue(values(simulation.fields().fractions()[1]).anyMatch(a -> a * (1 - a) > 0.1));
          values(simulation.fields().pressure()).forEach(p -> assertEquals(1, p, 1e-8));
          new Probes(simulation, line, folder.resolve("k"), false, Machines.SILENT)
              .begin(simulation);
          assertThrows(BadInputException.class, () -> simulation.rebuild(_ -> 1));
          return x;
        });
    List<String> rows = Files.readAllLines(folder.resolve("k_a.csv"));
    assertEquals(51, rows.size());
    rows.stream()
        .skip(1)
        .forEach(row -> assertEquals(1, Double.parseDouble(row.split(",", -1)[4]), 1e-8));
  }

  private static DoubleStream values(double[][] field) {
    return Arrays.stream(field).flatMapToDouble(Arrays::stream);
  }

  @Test
  void aProblemsMaterialsAreFoundHoweverSmall() {
    Problem speck =
        new Problem() {
          @Override
          public String name() {
            return "speck";
          }

          @Override
          public double gamma(double[] x) {
            return x[0] < 1.0 / 64 ? 1.2 : 1.4;
          }

          @Override
          public double density(double[] x) {
            return 1;
          }

          @Override
          public double pressure(double[] x) {
            return 2 - x[0];
          }

          @Override
          public boolean existsIn(int dimension) {
            return true;
          }
        };
    Remapped run =
        Remapped.of(
            RemapDemands.usual(Simulation.builder(speck).box(1), INITIAL, 2)
                .refine(6)
                .maxSteps(30));
    assertEquals(1.0 / 64, run.sum(at -> at.masses()[0]), 1e-12);
  }
}
