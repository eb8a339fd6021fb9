package rankine.cli.study;

import java.util.Arrays;
import java.util.List;
import rankine.bench.Repetitions;
import rankine.bench.spmv.CoreBackend;
import rankine.bench.spmv.HypreBackend;
import rankine.bench.spmv.MatrixFile;
import rankine.bench.spmv.MatrixInput;
import rankine.bench.spmv.SpmvBackend;
import rankine.bench.spmv.SpmvStudy;
import rankine.bench.spmv.Stencil;
import rankine.cli.flags.Flags;
import rankine.cli.flags.TypedPath;
import rankine.cli.print.Console;
import rankine.cli.study.OperatorReport.Count;
import rankine.comm.Communicator;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.matrix.MatrixMarket;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.HypreSolver;
import rankine.linalg.Machine;
import rankine.linalg.MatrixRows;
import rankine.linalg.RowPartition;
import rankine.linalg.hypre.HypreLibrary;
import rankine.support.BadInputException;
import rankine.support.Text;

/** {@code rankine spmv}: strong and weak scaling of the distributed sparse product. */
public final class SpmvCommand {
  private static final long MAX_ROWS = 1L << 48;

  private static final Setting<String> STENCIL =
      Setting.choice(
          "--stencil", "27pt 7pt 9pt 5pt", "A Laplacian: 5pt or 9pt in 2D, 7pt or 27pt in 3D.");
  private static final Setting<Long> SIZE =
      Setting.of(
          "--size",
          "N",
          "1000000",
          text -> Setting.wholeNumber(text, 1, MAX_ROWS),
          "Rows of the stencil.");
  private static final Setting<Boolean> STRONG =
      Setting.toggle(
          "--strong", "--weak", true, "--size counts all rows; with --weak, those of each rank.");
  private static final Setting<String> BACKEND =
      Setting.choice("--backend", "rankine hypre", "Whose product and solver: rankine or hypre.");
  private static final Setting<Integer> REPETITIONS =
      Setting.integer("-r --repetitions", 50, 1, Study.MOST_RUNS, "Timed products.");
  private static final Setting<Boolean> SOLVE =
      Setting.toggle(
          "--solve", "", false, "Solve for the product's input by CG with diagonal scaling.");
  private static final Setting<Boolean> AMG =
      Setting.toggle("--amg", "", false, "Precondition HYPRE's solve with BoomerAMG.");
  private static final Setting<Double> TOLERANCE =
      Setting.real(
          "-cgt --cg-tol",
          "1e-8",
          value -> value > 0 && value < 1,
          "between 0 and 1",
          "Relative tolerance of the solve.");
  private static final Setting<Integer> LIMIT =
      Setting.integer(
          "-cgm --cg-max-steps", 10_000, 1, Integer.MAX_VALUE, "Most iterations of the solve.");
  private static final Study STUDY =
      new Study(
          "spmv",
          "[flags]",
          "Times the product of a distributed sparse matrix with a vector.",
          List.of(
              STENCIL,
              SIZE,
              STRONG,
              Study.MATRIX,
              BACKEND,
              Study.WARMUP,
              REPETITIONS,
              Study.CHECK,
              SOLVE,
              AMG,
              TOLERANCE,
              LIMIT,
              Flags.LANES),
          Study.Spellings.NONE);

  private final Options options;
  private final Communicator comm;
  private final boolean hypre;
  private final MatrixInput input;
  private final String library;

  private SpmvCommand(Options options, Communicator comm) {
    this.options = options;
    this.comm = comm;
    hypre = options.get(BACKEND).equals("hypre");
    refuse(hypre && Flags.usesGpu(options), "--backend hypre runs on the CPU. Drop it or -d cuda.");
    refuse(
        options.get(AMG) && !(hypre && options.get(SOLVE)),
        "--amg belongs to HYPRE's solve. Add --backend hypre --solve, or drop it.");
    refuse(
        (options.has(TOLERANCE) || options.has(LIMIT)) && !options.get(SOLVE),
        "-cgt and -cgm belong to the solve. Add --solve, or drop them.");
    input = options.has(Study.MATRIX) ? file() : stencil();
    refuse(
        options.get(SOLVE) && input.rows() != input.columns(),
        "--solve needs a square matrix, and this one is not. Drop --solve.");
    library =
        hypre
            ? HypreLibrary.get().describe()
            : Flags.usesGpu(options) ? "Rankine on cuSPARSE" : "Rankine";
  }

  private static void refuse(boolean wrong, String message) {
    if (wrong) {
      throw new BadInputException(message);
    }
  }

  private MatrixInput file() {
    refuse(
        options.has(STENCIL) || options.has(SIZE) || !options.get(STRONG),
        "--matrix fixes the matrix and its size. Drop --stencil, --size and --weak.");
    return new MatrixFile(
        MatrixMarket.open(
            TypedPath.required(
                options, Study.MATRIX, "--matrix is empty. Name a Matrix Market file.")));
  }

  private MatrixInput stencil() {
    int copies = options.get(STRONG) ? 1 : comm.size();
    refuse(
        options.get(SIZE) > MAX_ROWS / copies, "there would be more than 2^48 rows. Lower --size.");
    return new Stencil(
        Integer.parseInt(options.get(STENCIL).replace("pt", "")), options.get(SIZE) * copies);
  }

  public static void run(List<String> arguments, Communicator comm, Console console) {
    STUDY.run(arguments, comm, console, options -> new SpmvCommand(options, comm)::study);
  }

  private MatrixRows build(Machine machine) {
    StudyMemory.refuseIfShort(
        machine,
        SpmvStudy.needs(
            input, comm, Flags.usesGpu(options), hypre, options.get(SOLVE), options.get(AMG)),
        options.get(STRONG)
            ? "Use a smaller matrix, or spread more ranks over more memory."
            : "Under --weak more ranks do not shrink a rank's share: lower --size.");
    MatrixRows rows =
        input.build(
            machine,
            RowPartition.even(comm, input.rows()),
            RowPartition.even(comm, input.columns()));
    if (options.get(SOLVE)) {
      SpmvStudy.requirePositiveDiagonal(comm, rows);
    }
    return rows;
  }

  private void describe(MatrixRows rows, StudyReport report) {
    long entries = Arrays.stream(comm.allGather(rows.entries())).sum();
    report
        .section(
            "matrix",
            "Matrix: %s; %d rows, %d columns, %d nonzeros; %s scaling; product by %s",
            input.describe(),
            input.rows(),
            input.columns(),
            entries,
            options.get(STRONG) ? "strong" : "weak",
            library)
        .with("source", input.describe())
        .with("rows", input.rows())
        .with("columns", input.columns())
        .with("nonzeros", entries)
        .with("library", library);
  }

  private void study(StudyReport report) {
    Machine machine = report.machine();
    MatrixRows rows = build(machine);
    describe(rows, report);
    SpmvBackend backend =
        hypre ? new HypreBackend(comm, rows, preconditioner()) : new CoreBackend(machine, rows);
    SpmvStudy study = new SpmvStudy(comm, input, rows, backend);
    OperatorReport figures =
        new OperatorReport(report, machine, options.get(Study.WARMUP), options.get(REPETITIONS));
    Repetitions time = figures.time("seconds", "Time per product", backend::multiply);
    String unmeasured = "Communication alone: not measured, as HYPRE does not offer it by itself";
    backend
        .exchange()
        .ifPresentOrElse(
            figures::communication, () -> report.section("communication_seconds", unmeasured));
    figures.rates(
        time,
        2 * rows.entries(),
        study.bytes(),
        List.of(
            new Count("rows", rows.rows().count()),
            new Count("nonzeros", rows.entries()),
            new Count("ghosts", rows.ghosts().length)));
    if (options.get(Study.CHECK)) {
      figures.check(study.error(), SpmvStudy.TOLERANCE);
    }
    if (options.get(SOLVE)) {
      solve(study, report);
    }
    figures.memory(backend.haloBytes());
    backend.close();
  }

  private HypreSolver.Preconditioner preconditioner() {
    return options.get(AMG)
        ? HypreSolver.Preconditioner.BOOMER_AMG
        : HypreSolver.Preconditioner.DIAGONAL;
  }

  private void solve(SpmvStudy study, StudyReport report) {
    SpmvStudy.Solve solve =
        study.solve(new ConjugateGradient.Stop(options.get(TOLERANCE), options.get(LIMIT)));
    report
        .section(
            "solve",
            "Solve %s: %s in %.4f s, relative residual %.1e",
            solve.converged() ? "converged" : "FAILED",
            Text.count(solve.iterations(), "iteration"),
            solve.seconds(),
            solve.residual())
        .with("converged", solve.converged())
        .with("iterations", solve.iterations())
        .with("seconds", solve.seconds())
        .with("residual", solve.residual());
    if (!solve.converged()) {
      report
          .failures()
          .add(
              "CG did not converge. Raise -cgm or -cgt, and check that the matrix is symmetric positive definite, with entries whose squares a double can hold.");
    }
  }
}
