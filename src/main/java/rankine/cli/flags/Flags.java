package rankine.cli.flags;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import rankine.comm.Loopback;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Setting.OnRestart;
import rankine.hydro.settings.Settings;
import rankine.physics.Problems;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** The solver's flags: Laghos's, in its order, and then Rankine's own. */
public final class Flags {

  private static final List<Setting<?>> DECLARED = new ArrayList<>();
  private static final int MANY = 1_000_000;
  private static final String NO_EFFECT = "Accepted without effect.";

  public static final Setting<Integer> DIMENSION =
      add(
          Setting.integer(
                  "-dim --dimension", 3, 1, 3, "Dimension of the box; a mesh file overrides it.")
              .restarts(OnRestart.FIXED));
  public static final Setting<String> MESH =
      add(
          Setting.text(
                  "-m --mesh",
                  "FILE",
                  "default",
                  "An MFEM, Gmsh, VTK, Exodus II, Abaqus, SU2 or Netgen mesh; 'default' generates a box.")
              .restarts(OnRestart.FIXED));
  public static final Setting<Long> ZONES_PER_RANK =
      add(
          Setting.of(
                  "-epm --elem-per-mpi",
                  "N",
                  "0",
                  text -> Setting.wholeNumber(text, 0, 1_000_000_000_000L),
                  "Zones of the box on each rank, for weak scaling.")
              .restarts(OnRestart.FIXED));

  static {
    Settings.CELLS.forEach(Flags::add);
  }

  public static final Setting<Double> BLAST_ENERGY =
      add(
          Setting.positive("-E0 --blast-energy", "1", "Energy of the Sedov blast.")
              .restarts(OnRestart.FIXED));

  static {
    Settings.WIDTHS.forEach(Flags::add);
    add(Settings.PERIODIC);
    add(Settings.SERIAL_LEVELS);
    add(Settings.PARALLEL_LEVELS);
  }

  public static final Setting<int[]> SLABS =
      add(
          Setting.of(
                  "-c --cartesian-partitioning",
                  "'X Y Z'",
                  "",
                  Flags::slabs,
                  "Ranks along each axis, in equal slabs of the bounding box.")
              .restarts(OnRestart.INCIDENTAL));
  public static final Setting<Integer> PARTITION =
      add(
          Setting.integer(
                  "-pt --partition",
                  0,
                  0,
                  999,
                  "0 for METIS, or the ratio of a Cartesian split, a digit for each axis.")
              .restarts(OnRestart.INCIDENTAL));
  public static final Setting<Integer> PROBLEM =
      add(
          Setting.integer(
                  "-p --problem",
                  1,
                  0,
                  Problems.COUNT - 1,
                  "0 Taylor-Green, 1 Sedov, 2 Sod, 3 triple point, 4 Gresho, 5 and 6 Riemann, 7 Rayleigh-Taylor.")
              .restarts(OnRestart.FIXED));

  static {
    add(Settings.KINEMATIC_ORDER);
    add(Settings.THERMO_ORDER);
    add(Settings.QUADRATURE_ORDER);
    add(Settings.SCHEME);
    add(Settings.FINAL_TIME);
    add(Settings.CFL);
    add(Settings.CG_TOLERANCE);
    add(Settings.ORIGIN_TOLERANCE);
    add(Settings.CG_LIMIT);
    add(Settings.MAX_STEPS);
    add(Settings.PARTIAL_ASSEMBLY);
    add(Settings.IMPOSE_VISCOSITY);
  }

  public static final Setting<Boolean> GLVIS =
      add(
          Setting.toggle(
              "-vis --visualization",
              "-no-vis --no-visualization",
              false,
              "Stream the fields to GLVis."));
  public static final Setting<Integer> PRINT_EVERY =
      add(
          Setting.integer(
                  "-vs --visualization-steps",
                  5,
                  1,
                  Integer.MAX_VALUE,
                  "Print and write every N-th step, and the last.")
              .restarts(OnRestart.INCIDENTAL));
  public static final Setting<Boolean> VISIT =
      add(
          Setting.toggle(
              "-visit --visit", "-no-visit --no-visit", false, "Write a VisIt data collection."));
  public static final Setting<Boolean> PRINT =
      add(
          Setting.toggle(
              "-print --print",
              "-no-print --no-print",
              false,
              "Write the mesh and the fields in MFEM's formats."));
  public static final Setting<String> OUTPUT =
      add(
          Setting.text(
              "-k --outputfilename",
              "NAME",
              "results/Rankine",
              "Prefix of the files of -visit, -print, --paraview and --png."));
  public static final Setting<String> DEVICE =
      add(
          Setting.choice(
              "-d --device",
              "cpu cuda gpu raja-gpu raja-cuda omp raja-omp raja-cpu debug",
              "cpu or cuda. gpu, raja-gpu and raja-cuda mean cuda; omp, raja-omp, raja-cpu and debug mean cpu."));
  public static final Setting<Boolean> CHECKS =
      add(
          Setting.toggle(
              "-chk --checks",
              "-no-chk --no-checks",
              false,
              "Compare with the two built-in values of this problem."));
  public static final Setting<Boolean> EXACT_ERROR =
      add(
          Setting.toggle(
                  "-err --exact-error",
                  "-no-err --no-exact-error",
                  false,
                  "Compare Sedov's density with the exact solution.")
              .restarts(OnRestart.INCIDENTAL));
  public static final Setting<Boolean> MEMORY =
      add(
          Setting.toggle(
                  "-mb --mem",
                  "-no-mem --no-mem",
                  false,
                  "Print memory on step lines and at the end.")
              .restarts(OnRestart.INCIDENTAL));
  public static final Setting<Boolean> FOM =
      add(
          Setting.toggle(
                  "-f --fom", "-no-fom --no-fom", false, "Print the table of figures of merit.")
              .restarts(OnRestart.INCIDENTAL));
  public static final Setting<Boolean> GPU_AWARE =
      add(
          Setting.toggle(
              "-gam -aware --gpu-aware-mpi",
              "-no-gam --no-gpu-aware-mpi",
              false,
              "The same as --transport gpu-aware."));
  public static final Setting<Integer> GPU =
      add(
          Setting.integer(
              "-dev --dev", -1, -1, MANY, "The GPU to use; -1 chooses by node-local rank."));

  public static final Setting<Boolean> NONCONFORMING =
      add(Setting.toggle("-nc --nonconforming", "-no-nc --conforming", false, NO_EFFECT));
  public static final Setting<Integer> POOL =
      add(Setting.integer("-pool --dev-pool-size", 4, 0, Integer.MAX_VALUE, NO_EFFECT));
  public static final Setting<Double> FLUSH_TOLERANCE =
      add(Setting.real("-ftz --ftz-tol", "0", value -> value >= 0, "of at least 0", NO_EFFECT));

  static {
    add(Setting.of("-o", "[VALUE]", "", text -> text, NO_EFFECT));
    add(Setting.of("-q", "[VALUE]", "", text -> text, NO_EFFECT));
  }

  public static final Setting<String> CASE =
      add(
          Setting.text(
                  "--case",
                  "FILE",
                  "",
                  "Run the problem of a TOML file; other flags override its settings.")
              .restarts(OnRestart.FIXED));
  public static final Setting<Map<String, String>> PARAMETERS =
      add(
          Setting.of(
                  "--set",
                  "NAME=VALUE...",
                  "",
                  Flags::parameters,
                  "Give one of the case's [parameters] another number or formula; it may be repeated.")
              .restarts(OnRestart.FIXED));

  static {
    add(Settings.MIN_STEP);
    add(Settings.REMAP);
    add(Settings.REMAP_EVERY);
    add(Settings.SHARPEN);
    add(Settings.SOLVER);
    add(Settings.AMG);
  }

  public static final Setting<Integer> THREADS =
      add(
          Setting.integer(
              "--threads",
              0,
              0,
              4096,
              "Threads on each rank; 0 takes its share of the allowed cores."));
  public static final Setting<Integer> WARMUP =
      add(
          Setting.integer(
              "--warmup",
              0,
              0,
              MANY,
              "Try the first step N times before the timers start; no result changes."));
  public static final Setting<Integer> LANES =
      add(
          Setting.integer(
              "--simd-lanes", 0, 0, 8, "Doubles in a SIMD vector; 0 takes the widest."));
  public static final Setting<String> TRANSPORT =
      add(
          Setting.choice(
              "--transport",
              "auto host gpu-aware nccl",
              "How GPUs exchange data: auto, host, gpu-aware or nccl."));
  public static final Setting<Boolean> LOOPBACK =
      add(
          Setting.toggle(
              Loopback.FLAG,
              "",
              false,
              "One rank sends its outer faces to itself, to time the path of many ranks."));
  public static final Setting<String> FORMAT =
      add(
          Setting.choice(
              "--format",
              Installation.name().equals("laghos") ? "laghos rankine" : "rankine laghos",
              "rankine, or laghos for Laghos's lines alone, with the others on standard error."));
  public static final Setting<String> JSON =
      add(Setting.text("--json", "FILE", "", "Record options, hardware, results and timings."));
  public static final Setting<Boolean> PARAVIEW =
      add(Setting.toggle("--paraview", "", false, "Write a ParaView series of curved cells."));
  public static final Setting<Boolean> PNG =
      add(Setting.toggle("--png", "", false, "Draw the fields."));
  public static final Setting<String> GLVIS_HOST =
      add(Setting.text("--vis-host", "NAME", "localhost", "Where GLVis runs."));
  public static final Setting<Integer> GLVIS_PORT =
      add(Setting.integer("--vis-port", 19916, 1, 65535, "The port of GLVis."));
  public static final Setting<String> HISTORY =
      add(
          Setting.text(
              "--history", "FILE", "", "Write each step's energies and iterations as CSV."));
  public static final Setting<String> CHECKPOINT =
      add(
          Setting.text(
              "--checkpoint",
              "FILE",
              "",
              "Save the run at its end, on a signal to stop, and on a collapse."));
  public static final Setting<Integer> CHECKPOINT_EVERY =
      add(
          Setting.integer(
                  "--checkpoint-every",
                  0,
                  0,
                  Integer.MAX_VALUE,
                  "Save every N-th step too; 0 for never.")
              .restarts(OnRestart.INCIDENTAL));
  public static final Setting<String> RESTART =
      add(
          Setting.text(
              "--restart",
              "FILE",
              "",
              "Go on from a checkpoint, which holds the mesh and the options."));
  public static final Setting<Boolean> OVERWRITE =
      add(
          Setting.toggle(
              "--overwrite",
              "",
              false,
              "Replace an earlier run's files, and keep no backup of them."));
  public static final Setting<String> DUMP =
      add(Setting.text("--dump-kernels", "FOLDER", "", "Write the generated kernels there."));
  public static final Setting<Boolean> DRY_RUN =
      add(Setting.toggle("--dry-run", "", false, "Print sizes and memory, and run nothing."));
  public static final Setting<Integer> RANKS =
      add(
          Setting.integer(
              "--ranks", 0, 0, Integer.MAX_VALUE, "The ranks to plan for in a dry run."));

  private Flags() {}

  public static List<Setting<?>> all() {
    return List.copyOf(DECLARED);
  }

  /** The flags of these names, in this order. */
  public static List<Setting<?>> named(String names) {
    Map<String, Setting<?>> byName = new HashMap<>();
    DECLARED.forEach(flag -> byName.put(flag.name(), flag));
    return Text.words(names).stream()
        .<Setting<?>>map(name -> Objects.requireNonNull(byName.get(name), name))
        .toList();
  }

  /** Refuses the first of these flags that was given. The complaint follows its name. */
  public static void refuse(Options options, List<? extends Setting<?>> flags, String complaint) {
    for (Setting<?> flag : flags) {
      if (options.has(flag)) {
        throw new BadInputException(flag.name() + " " + complaint);
      }
    }
  }

  private static <T> Setting<T> add(Setting<T> flag) {
    DECLARED.add(flag);
    return flag;
  }

  private static int[] slabs(String text) {
    if (!text.matches("\\s*(0*[1-9]\\d{0,5}(\\s+|$)){0,3}")) {
      throw new IllegalArgumentException(
          "up to three positive whole numbers in quotes, such as '2 2 1'");
    }
    return Text.words(text).stream().mapToInt(Integer::parseInt).toArray();
  }

  public static boolean usesGpu(Options options) {
    return options.get(DEVICE).matches(".*(cuda|gpu)");
  }

  public static boolean imitatesLaghos(Options options) {
    return options.get(FORMAT).equals("laghos");
  }

  /** Says so if -d names a device of Laghos's that another stands in for. */
  public static void noteDevice(Options options, Notices notices) {
    if (options.get(DEVICE).equals("debug")) {
      notices.note(
          "-d debug checks MFEM's memory, which is not used here, so this runs as -d cpu.");
    }
  }

  private static Map<String, String> parameters(String text) {
    Map<String, String> values = new TreeMap<>();
    for (String line : text.lines().toList()) {
      String[] parts = line.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
        throw new IllegalArgumentException("a parameter's name, = and its value, such as mach=3");
      }
      values.put(parts[0].strip(), parts[1].strip());
    }
    return values;
  }
}
