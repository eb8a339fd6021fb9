package rankine.hydro;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import rankine.support.Text;

/** The problems with exact answers that cases must meet, and the rows of their table. */
public final class Demands {
  static final String STANDARD = "[run]\nviscosity = 'standard'";

  static final String STIFFENED = "eos = \"stiffened_gas\"";
  static final String SPELLED = "eos = 'formula'\npressure = '(4.4 - 1) * rho * e - 4.4 * 6e8'";

  private static final String COPPER =
      """
      mesh.box = { low = [0], high = [0.01], zones = [200] }
      run = { final_time = 1.5e-6, scheme = 'rk2avg', cfl = 0.25, viscosity = 'limited' }
      material.copper = { eos = 'mie_gruneisen', rho0 = 8930, c0 = 3940, s = 1.49, gamma0 = 2 }
      region = [{ material = 'copper', density = 8930, specific_energy = 0 }]
      boundary = [{ type = 'slip' }, { attribute = 'x_low', type = 'piston', velocity = [500] }]
      """;

  final List<Row> rows = new ArrayList<>();
  private final Path folder;
  private double imbalance;

  /** A figure, and the range in which it must lie. */
  record Row(String name, double value, double least, double most) {
    boolean isMet() {
      return value >= least && value <= most;
    }

    @Override
    public String toString() {
      String demand =
          least == 0
              ? Text.format("under %.4g", most)
              : Double.isInfinite(most)
                  ? Text.format("over %.4g", least)
                  : Text.format("%.5g to %.5g", least, most);
      return Text.format("%s  %-58s %11.5g  %s", isMet() ? "OK" : "KO", name, value, demand);
    }
  }

  public Demands(Path folder) {
    this.folder = folder;
  }

  void under(String name, double value, double most) {
    rows.add(new Row(name, value, 0, most));
  }

  void over(String name, double value, double least) {
    rows.add(new Row(name, value, least, Double.POSITIVE_INFINITY));
  }

  void near(String name, double value, double exact, double distance) {
    rows.add(new Row(name, value, exact - distance, exact + distance));
  }

  private Measured run(SimulationBuilder builder) {
    Measured run = Measured.of(builder);
    imbalance = Math.max(imbalance, run.imbalance());
    return run;
  }

  private Measured run(String file, String... edits) {
    return run(Cases.edited(folder, file, edits));
  }

  /** The relative L2 error of the velocity after one period. */
  double soundError(int zones, int degree, String run) {
    Measured wave =
        run(
            Cases.edited(
                    folder, "data/cases/sound-wave.toml", "[16]", "[" + zones + "]", "[run]", run)
                .kinematicOrder(degree)
                .thermoOrder(degree - 1));
    return Math.sqrt(
        2 * wave.integral(at -> Math.pow(at.v()[0] / 1e-6 - Math.sin(2 * Math.PI * at.x()[0]), 2)));
  }

  void soundWave() {
    double[] errors = {
      soundError(8, 2, "[run]"), soundError(16, 2, "[run]"), soundError(32, 2, "[run]")
    };
    under("sound wave, 16 zones: L2 error of v", errors[1], 1e-3);
    over("  its order from 8 to 32 zones", Math.log(errors[0] / errors[2]) / Math.log(4), 2.7);
  }

  /** Sod's density at t = 0.2, from the pressure and the speed between its waves. */
  private static double sodDensity(double x) {
    double pressure = 0.30313017805064685;
    double speed = 0.9274526200489499;
    double behind = 0.125 * (pressure + 0.1 / 6) / (pressure / 6 + 0.1);
    double s = (x - 0.5) / 0.2;
    double fan = Math.clamp((5 - s / Math.sqrt(1.4)) / 6, Math.pow(pressure, 1 / 7.0), 1);
    return s < speed ? Math.pow(fan, 5) : s < speed * behind / (behind - 0.125) ? behind : 0.125;
  }

  private static double sodError(Measured tube) {
    return tube.integral(at -> at.x()[0] > 1 ? 0 : Math.abs(at.density() - sodDensity(at.x()[0])));
  }

  void sod() {
    double even = sodError(run("data/cases/sod-even.toml"));
    under("Sod, 100 zones: L1 error of the density", even, 2.5e-3);
    near(
        "  with one long zone, over that",
        sodError(run("data/cases/sod-long-zone.toml")) / even,
        1,
        0.05);
  }

  void sodAcross(int dimension) {
    int more = dimension - 1;
    Measured tube =
        run(
            "data/cases/sod-even.toml",
            "low = [0], high = [1], zones = [100]",
            Text.format(
                "low = [0%s], high = [1%s], zones = [100%s]",
                ", 0".repeat(more), ", 0.01".repeat(more), ", 1".repeat(more)),
            "point = [0.5], toward = [1]",
            "point = [0.5" + ", 0".repeat(more) + "], toward = [1" + ", 0".repeat(more) + "]");
    under(
        dimension == 2 ? "  as a 2D strip" : "  as a 3D bar",
        sodError(tube) * Math.pow(100, more),
        2.5e-3);
  }

  void leBlanc(int zones, double distance) {
    Measured tube = run("data/cases/leblanc.toml", "[180]", "[" + zones + "]");
    near("LeBlanc, " + zones + " zones: the shock", tube.front(2e-3), 7.975, distance);
  }

  void kidder() {
    Measured shell = run("meshes/kidder.toml");
    double error =
        shell.integral(
            at -> Math.abs(at.density() / 4 / (1 + (4 * at.x()[0] * at.x()[0] - 0.81) / 0.19) - 1));
    under("Kidder, 8 zones: mean error of the density", error / shell.integral(_ -> 1), 2e-5);
  }

  void noh() {
    Measured sphere = run("meshes/noh-spherical.toml");
    over(
        "spherical Noh: median density (64)",
        sphere.median(at -> at.radius() > 0.1 && at.radius() < 0.18, Measured.Point::density),
        59);
    near("  its shock", sphere.front(35), 0.2, 0.006);
  }

  private static Measured.Point peak(Measured blast) {
    return blast.points().stream()
        .max(Comparator.comparingDouble(Measured.Point::density))
        .orElseThrow();
  }

  void planarSedov() {
    Measured blast =
        run(
            "meshes/sedov-axisymmetric.toml",
            "symmetry = \"axisymmetric\"",
            "",
            "energy = 0.5",
            "energy = 0.25");
    over("planar Sedov, 16 x 16 zones: peak density (6)", peak(blast).density(), 5.2);
    near("  its radius", peak(blast).radius(), 0.898, 0.02);
    under("  steps, the repeated ones included", (double) blast.attempts(), 800);
  }

  void axisymmetricSedov() {
    Measured blast = run("meshes/sedov-axisymmetric.toml");
    over("axisymmetric Sedov: peak density (6)", peak(blast).density(), 4.7);
    near("  its radius", peak(blast).radius(), 0.945, 0.03);
    double[] shell =
        DoubleStream.of(0.1, 0.785, 1.47)
            .map(
                angle ->
                    blast.median(
                        at ->
                            at.density() > 3
                                && Math.abs(Math.atan2(at.x()[1], at.x()[0]) - angle) < 0.15,
                        Measured.Point::radius))
            .toArray();
    Arrays.sort(shell);
    under("  the spread of its shell's radius by angle", shell[2] / shell[0] - 1, 0.02);
  }

  void copper() {
    Measured bar = run(Cases.load(folder, COPPER));
    double speed = 3940 + 1.49 * 500;
    double halfway = 8930 * (1 + speed / (speed - 500)) / 2;
    near(
        "piston into copper: shock speed over the exact",
        bar.front(halfway) / 1.5e-6 / speed,
        1,
        0.01);
    double pressure = bar.median(at -> at.density() > halfway, Measured.Point::pressure);
    near("  pressure over the exact", pressure / (8930 * speed * 500), 1, 0.01);
  }

  /** Over a long run the limiter amplifies round-off, so it is compared over the first steps. */
  void formula(int refinements) {
    under(
        "a formula against stiffened_gas, standard: |e|",
        formulaGap(refinements, STANDARD, 0.25, -1),
        1e-9);
    under("  limited, over 100 steps", formulaGap(refinements, "[run]", 0.25, 99), 1e-9);
  }

  /** At the usual cfl the limiter amplifies round-off, and so any difference of two spellings. */
  void formulaWithShortSteps() {
    under("  limited, to the end at cfl 0.02", formulaGap(3, "[run]", 0.02, -1), 1e-9);
  }

  private double formulaGap(int refinements, String table, double cfl, long maxSteps) {
    String[] builtIn = {"[run]", table + "\nscheme = 'rk2avg'\ncfl = " + cfl};
    String[] spelled = {
      "[run]", builtIn[1], STIFFENED, SPELLED, "gamma = 4.4", "", "p_inf = 6e8", ""
    };
    double[] norms =
        Stream.of(builtIn, spelled)
            .map(edits -> Cases.edited(folder, "meshes/water-air.toml", edits))
            .mapToDouble(builder -> run(builder.refine(refinements).maxSteps(maxSteps)).norm())
            .toArray();
    return Math.abs(norms[1] / norms[0] - 1);
  }

  /** Of all runs so far. */
  void energy() {
    under("total energy in all these runs: the worst imbalance", imbalance, 1e-12);
  }

  public List<Row> missed() {
    return rows.stream().filter(row -> !row.isMet()).toList();
  }
}
