package rankine.cli.flags;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import rankine.hydro.Remapping;
import rankine.hydro.Scheme;
import rankine.physics.Problems;
import rankine.support.Text;

/** The solver's flags: Laghos's, in its order, and then Rankine's own. */
public final class Flags {
  /** The highest degree; beyond it the Bernstein coefficients of |e| have no digits left. */
  public static final int MAX_DEGREE = 16;

  private static final List<Flag<?>> DECLARED = new ArrayList<>();
  private static final int MANY = 1_000_000;
  private static final String NO_EFFECT = "Accepted without effect.";

  public static final Flag<Integer> DIMENSION =
      add(
          Flag.integer(
              "-dim --dimension", 3, 1, 3, "Dimension of the box; a mesh file overrides it."));
  public static final Flag<String> MESH =
      add(
          Flag.text(
              "-m --mesh",
              "FILE",
              "default",
              "An MFEM, Gmsh, VTK or Netgen mesh; 'default' generates a box."));
  public static final Flag<Long> ZONES_PER_RANK =
      add(
          Flag.of(
              "-epm --elem-per-mpi",
              "N",
              "0",
              text -> Flag.wholeNumber(text, 0, 1_000_000_000_000L),
              "Zones of the box on each rank, for weak scaling."));
  public static final List<Flag<Integer>> CELLS =
      perAxis(
          axis ->
              Flag.integer(
                  "-n" + axis + " --" + axis + "elems",
                  2,
                  1,
                  MANY,
                  "Zones of the box along " + axis + ", before refinement."));
  public static final Flag<Double> BLAST_ENERGY =
      add(Flag.positive("-E0 --blast-energy", "1", "Energy of the Sedov blast."));
  public static final List<Flag<Double>> WIDTHS =
      perAxis(
          axis ->
              Flag.positive(
                  "-S" + axis + " --" + axis + "width",
                  "1",
                  "Width of the box along " + axis + "."));
  public static final Flag<Integer> SERIAL_LEVELS =
      add(
          Flag.integer(
              "-rs --refine-serial", 2, 0, 60, "Uniform refinements before partitioning."));
  public static final Flag<Integer> PARALLEL_LEVELS =
      add(
          Flag.integer(
              "-rp --refine-parallel", 0, 0, 60, "Uniform refinements after partitioning."));
  public static final Flag<int[]> SLABS =
      add(
          Flag.of(
              "-c --cartesian-partitioning",
              "'X Y Z'",
              "",
              Flags::slabs,
              "Ranks along each axis, in equal slabs of the bounding box."));
  public static final Flag<Integer> PARTITION =
      add(
          Flag.integer(
              "-pt --partition",
              0,
              0,
              999,
              "0 for METIS, or the ratio of a Cartesian split, a digit for each axis."));
  public static final Flag<Integer> PROBLEM =
      add(
          Flag.integer(
              "-p --problem",
              1,
              0,
              Problems.COUNT - 1,
              "0 Taylor-Green, 1 Sedov, 2 Sod, 3 triple point, 4 Gresho, 5 and 6 Riemann, 7 Rayleigh-Taylor."));
  public static final Flag<Integer> KINEMATIC_ORDER =
      add(
          Flag.integer(
              "-ok --order-kinematic", 2, 1, MAX_DEGREE, "Degree of position and velocity."));
  public static final Flag<Integer> THERMO_ORDER =
      add(
          Flag.integer(
              "-ot --order-thermo", 1, 0, MAX_DEGREE, "Degree of the energy, at most -ok."));
  public static final Flag<Integer> QUADRATURE_ORDER =
      add(
          Flag.integer(
              "-oq --order-intrule",
              -1,
              -1,
              4 * MAX_DEGREE - 1,
              "Order of the quadrature; if not positive, 3 ok + ot - 1."));
  public static final Flag<Scheme> SCHEME =
      add(
          Flag.of(
              "-s --ode-solver",
              "N",
              "4",
              Flags::scheme,
              "1 Euler, 2 midpoint, 3 SSP RK3, 4 RK4, 6 Verner's RK6, 7 RK2Avg."));
  public static final Flag<Double> FINAL_TIME =
      add(Flag.positive("-tf --t-final", "0.6", "Final time."));
  public static final Flag<Double> CFL = add(Flag.positive("-cfl --cfl", "0.5", "CFL number."));
  public static final Flag<Double> CG_TOLERANCE =
      add(
          Flag.real(
              "-cgt --cg-tol",
              "1e-08",
              value -> value >= 0 && value < 1,
              "from 0 to below 1",
              "Relative tolerance of the velocity solve."));
  public static final Flag<Double> ORIGIN_TOLERANCE =
      add(
          Flag.real(
              "-dtol --delta-tol",
              "1e-12",
              value -> value >= 0,
              "of at least 0",
              "How near the origin the blast's vertex must be."));
  public static final Flag<Integer> CG_LIMIT =
      add(
          Flag.integer(
              "-cgm --cg-max-steps", 300, 1, MANY, "Most iterations of a velocity solve."));
  public static final Flag<Long> MAX_STEPS =
      add(
          Flag.of(
              "-ms --max-steps",
              "N",
              "-1",
              text -> Flag.wholeNumber(text, Long.MIN_VALUE, Long.MAX_VALUE),
              "Stop after N + 1 attempted steps; negative for no limit."));
  public static final Flag<Boolean> PARTIAL_ASSEMBLY =
      add(
          Flag.toggle(
              "-pa --partial-assembly",
              "-fa --full-assembly",
              true,
              "Matrix-free operators, in place of sparse matrices."));
  public static final Flag<Boolean> IMPOSE_VISCOSITY =
      add(
          Flag.toggle(
              "-iv --impose-viscosity",
              "-niv --no-impose-viscosity",
              false,
              "Artificial viscosity in smooth problems too."));
  public static final Flag<Boolean> GLVIS =
      add(
          Flag.toggle(
              "-vis --visualization",
              "-no-vis --no-visualization",
              false,
              "Stream the fields to GLVis."));
  public static final Flag<Integer> PRINT_EVERY =
      add(
          Flag.integer(
              "-vs --visualization-steps",
              5,
              1,
              Integer.MAX_VALUE,
              "Print and write every N-th step, and the last."));
  public static final Flag<Boolean> VISIT =
      add(
          Flag.toggle(
              "-visit --visit", "-no-visit --no-visit", false, "Write a VisIt data collection."));
  public static final Flag<Boolean> PRINT =
      add(
          Flag.toggle(
              "-print --print",
              "-no-print --no-print",
              false,
              "Write the mesh and the fields in MFEM's formats."));
  public static final Flag<String> OUTPUT =
      add(
          Flag.text(
              "-k --outputfilename",
              "NAME",
              "results/Rankine",
              "Prefix of the files of -visit, -print, --paraview and --png."));
  public static final Flag<String> DEVICE =
      add(
          Flag.choice(
              "-d --device",
              "cpu cuda gpu raja-gpu raja-cuda omp raja-omp raja-cpu debug",
              "cpu or cuda. gpu, raja-gpu and raja-cuda mean cuda; omp, raja-omp, raja-cpu and debug mean cpu."));
  public static final Flag<Boolean> CHECKS =
      add(
          Flag.toggle(
              "-chk --checks",
              "-no-chk --no-checks",
              false,
              "Compare with the two built-in values of this problem."));
  public static final Flag<Boolean> EXACT_ERROR =
      add(
          Flag.toggle(
              "-err --exact-error",
              "-no-err --no-exact-error",
              false,
              "Compare Sedov's density with the exact solution."));
  public static final Flag<Boolean> MEMORY =
      add(
          Flag.toggle(
              "-mb --mem",
              "-no-mem --no-mem",
              false,
              "Print memory on step lines and at the end."));
  public static final Flag<Boolean> FOM =
      add(
          Flag.toggle(
              "-f --fom", "-no-fom --no-fom", false, "Print the table of figures of merit."));
  public static final Flag<Boolean> GPU_AWARE =
      add(
          Flag.toggle(
              "-gam -aware --gpu-aware-mpi",
              "-no-gam --no-gpu-aware-mpi",
              false,
              "The same as --transport gpu-aware."));
  public static final Flag<Integer> GPU =
      add(
          Flag.integer(
              "-dev --dev", -1, -1, MANY, "The GPU to use; -1 chooses by node-local rank."));

  public static final Flag<Boolean> NONCONFORMING =
      add(Flag.toggle("-nc --nonconforming", "-no-nc --conforming", false, NO_EFFECT));
  public static final Flag<Integer> POOL =
      add(Flag.integer("-pool --dev-pool-size", 4, 0, Integer.MAX_VALUE, NO_EFFECT));
  public static final Flag<Double> FLUSH_TOLERANCE =
      add(Flag.real("-ftz --ftz-tol", "0", value -> value >= 0, "of at least 0", NO_EFFECT));

  static {
    add(Flag.of("-o", "[VALUE]", "", text -> text, NO_EFFECT));
    add(Flag.of("-q", "[VALUE]", "", text -> text, NO_EFFECT));
  }

  public static final Flag<String> CASE =
      add(
          Flag.text(
              "--case",
              "FILE",
              "",
              "Run the problem of a TOML file; other flags override its settings."));
  public static final Flag<Double> MIN_STEP =
      add(
          Flag.real(
              "--min-dt",
              "0",
              value -> value >= 0,
              "of at least 0",
              "End the run as collapsed when its step falls below this."));
  public static final Flag<String> REMAP =
      add(
          Flag.choice(
              "--remap",
              "off smooth initial",
              "Move the state to a better mesh: smooth follows the flow, initial is the first mesh."));
  public static final Flag<Integer> REMAP_EVERY =
      add(
          Flag.integer(
              "--remap-every",
              Remapping.USUAL_PERIOD,
              1,
              Integer.MAX_VALUE,
              "Remap after every N-th step."));
  public static final Flag<String> SOLVER =
      add(
          Flag.choice(
              "--solver",
              "default fast hypre",
              "default does Laghos's work; fast meets the same tolerance with less; hypre, with -fa, is HYPRE's PCG."));
  public static final Flag<Boolean> AMG =
      add(
          Flag.toggle(
              "--amg", "", false, "With --solver hypre: BoomerAMG in place of diagonal scaling."));
  public static final Flag<Integer> THREADS =
      add(
          Flag.integer(
              "--threads",
              0,
              0,
              4096,
              "Threads on each rank; 0 takes its share of the allowed cores."));
  public static final Flag<Integer> WARMUP =
      add(
          Flag.integer(
              "--warmup",
              0,
              0,
              MANY,
              "Try the first step N times before the timers start; no result changes."));
  public static final Flag<Integer> LANES =
      add(Flag.integer("--simd-lanes", 0, 0, 8, "Doubles in a SIMD vector; 0 takes the widest."));
  public static final Flag<String> TRANSPORT =
      add(
          Flag.choice(
              "--transport",
              "auto host gpu-aware nccl",
              "How GPUs exchange data: auto, host, gpu-aware or nccl."));
  public static final Flag<String> FORMAT =
      add(
          Flag.choice(
              "--format",
              Installation.name().equals("laghos") ? "laghos rankine" : "rankine laghos",
              "rankine, or laghos for Laghos's lines alone, with the others on standard error."));
  public static final Flag<String> JSON =
      add(Flag.text("--json", "FILE", "", "Record options, hardware, results and timings."));
  public static final Flag<Boolean> PARAVIEW =
      add(Flag.toggle("--paraview", "", false, "Write a ParaView series of curved cells."));
  public static final Flag<Boolean> PNG = add(Flag.toggle("--png", "", false, "Draw the fields."));
  public static final Flag<String> GLVIS_HOST =
      add(Flag.text("--vis-host", "NAME", "localhost", "Where GLVis runs."));
  public static final Flag<Integer> GLVIS_PORT =
      add(Flag.integer("--vis-port", 19916, 1, 65535, "The port of GLVis."));
  public static final Flag<String> HISTORY =
      add(Flag.text("--history", "FILE", "", "Write each step's energies and iterations as CSV."));
  public static final Flag<String> CHECKPOINT =
      add(
          Flag.text(
              "--checkpoint",
              "FILE",
              "",
              "Save the run at its end, on SIGTERM or SIGINT, and on a collapse."));
  public static final Flag<Integer> CHECKPOINT_EVERY =
      add(
          Flag.integer(
              "--checkpoint-every",
              0,
              0,
              Integer.MAX_VALUE,
              "Save every N-th step too; 0 for never."));
  public static final Flag<String> RESTART =
      add(
          Flag.text(
              "--restart",
              "FILE",
              "",
              "Go on from a checkpoint, which holds the mesh and the options."));
  public static final Flag<String> DUMP =
      add(Flag.text("--dump-kernels", "FOLDER", "", "Write the generated kernels there."));
  public static final Flag<Boolean> DRY_RUN =
      add(Flag.toggle("--dry-run", "", false, "Print sizes and memory, and run nothing."));
  public static final Flag<Integer> RANKS =
      add(Flag.integer("--ranks", 0, 0, Integer.MAX_VALUE, "The ranks to plan for in a dry run."));

  private Flags() {}

  public static List<Flag<?>> all() {
    return List.copyOf(DECLARED);
  }

  private static <T> Flag<T> add(Flag<T> flag) {
    DECLARED.add(flag);
    return flag;
  }

  private static <T> List<Flag<T>> perAxis(Function<String, Flag<T>> flag) {
    return Stream.of("x", "y", "z").map(flag).map(Flags::add).toList();
  }

  private static int[] slabs(String text) {
    if (!text.matches("\\s*(0*[1-9]\\d{0,5}(\\s+|$)){0,3}")) {
      throw new IllegalArgumentException(
          "up to three positive whole numbers in quotes, such as '2 2 1'");
    }
    return Text.words(text).stream().mapToInt(Integer::parseInt).toArray();
  }

  private static Scheme scheme(String text) {
    return Arrays.stream(Scheme.values())
        .filter(scheme -> text.equals(Integer.toString(scheme.number())))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("1, 2, 3, 4, 6 or 7"));
  }
}
