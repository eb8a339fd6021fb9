package rankine.cli.study;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.bench.Repetitions;
import rankine.bench.dslash.Dslash;
import rankine.bench.dslash.LatticeField;
import rankine.bench.dslash.PeriodicLattice;
import rankine.bench.dslash.PlainDslash;
import rankine.cli.flags.Flags;
import rankine.cli.print.Console;
import rankine.cli.study.OperatorReport.Count;
import rankine.comm.Communicator;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.support.Text;

/**
 * {@code rankine dslash}: scaling of a matrix-free operator with a deep halo, with QUDA's flags.
 */
public record DslashCommand(Options options, PeriodicLattice lattice) {
  private static final List<String> AXES = List.of("x", "y", "z", "t");

  static final List<Setting<Integer>> EXTENTS =
      perAxis("--%sdim", 16, 1, 1 << 14, "Sites along %s on each rank.");
  static final List<Setting<Integer>> GRID =
      perAxis("--%sgridsize", 0, 0, 1 << 16, "Ranks along %s; 0 takes a share of those left over.");
  private static final Setting<String> PRECISION =
      Setting.choice("--prec", "double single", "double or single.");
  private static final Setting<Integer> PARTITION =
      Setting.integer(
          "--partition",
          0,
          0,
          15,
          "Directions that get a halo even on one rank: the sum of x 1, y 2, z 4 and t 8.");
  private static final Setting<Integer> ITERATIONS =
      Setting.integer("--niter", 100, 1, Study.MOST_RUNS, "Timed applications.");
  private static final Study STUDY =
      new Study(
          "dslash",
          "[flags]",
          "Times the improved staggered operator on a periodic 4D lattice.",
          Stream.of(
                  EXTENTS,
                  GRID,
                  List.of(PRECISION, PARTITION, ITERATIONS, Study.WARMUP, Study.CHECK))
              .<Setting<?>>flatMap(List::stream)
              .toList(),
          QudaSpellings.ALL);

  private static List<Setting<Integer>> perAxis(
      String name, int usual, int least, int most, String help) {
    return AXES.stream()
        .map(
            axis ->
                Setting.integer(
                    Text.format(name, axis), usual, least, most, Text.format(help, axis)))
        .toList();
  }

  private static DslashCommand of(Options options, Communicator comm) {
    int[] grid =
        PeriodicLattice.completeGrid(GRID.stream().mapToInt(options::get).toArray(), comm.size());
    int[] extents = EXTENTS.stream().mapToInt(options::get).toArray();
    return new DslashCommand(
        options, new PeriodicLattice(extents, grid, options.get(PARTITION), comm.rank()));
  }

  public static void run(List<String> arguments, Communicator comm, Console console) {
    STUDY.run(arguments, comm, console, options -> of(options, comm)::study);
  }

  private void study(StudyReport report) {
    Machine machine = report.machine();
    boolean single = options.get(PRECISION).equals("single");
    StudyMemory.refuseIfShort(
        machine,
        Dslash.needs(lattice, single, Flags.usesGpu(options)),
        "Lower --xdim, --ydim, --zdim or --tdim, which count one rank's sites.");
    describe(report);
    List<LatticeField> links = LatticeField.seededLinks();
    LatticeField source = LatticeField.seeded(1);
    OperatorReport figures =
        new OperatorReport(report, machine, options.get(Study.WARMUP), options.get(ITERATIONS));
    try (Dslash dslash = new Dslash(machine, lattice, single, links)) {
      Vector field = dslash.field(source);
      Vector result = dslash.field();
      Repetitions time =
          figures.time("seconds", "Time per application", () -> dslash.apply(field, result));
      figures.communication(() -> dslash.exchange(field));
      figures.rates(
          time,
          Dslash.FLOPS_PER_SITE * lattice.sites(),
          dslash.bytes(),
          List.of(new Count("sites", lattice.sites()), new Count("ghosts", lattice.ghosts())));
      figures.memory(dslash.haloBytes());
      if (options.get(Study.CHECK)) {
        double error = new PlainDslash(lattice, links, source).error(machine, dslash.read(result));
        figures.check(error, single ? 1e-5 : 1e-13);
      }
    }
  }

  private void describe(StudyReport report) {
    String transport = report.machine().transport().name();
    List<String> halos =
        IntStream.range(0, AXES.size()).filter(lattice::isPartitioned).mapToObj(AXES::get).toList();
    report
        .section(
            "lattice",
            "Lattice: %s in all, %s on each rank; process grid %s; %s precision; %s",
            product(lattice.globalExtents()),
            product(lattice.extents()),
            product(lattice.grid()),
            options.get(PRECISION),
            halos.isEmpty()
                ? "no halo"
                : "halos in " + String.join(", ", halos) + " by transport " + transport)
        .with("global", lattice.globalExtents())
        .with("local", lattice.extents())
        .with("grid", lattice.grid())
        .with("halos", halos);
  }

  private static String product(int[] extents) {
    return Arrays.stream(extents).mapToObj(Integer::toString).collect(Collectors.joining(" x "));
  }
}
