package rankine.cli;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.bench.Dslash;
import rankine.bench.LatticeField;
import rankine.bench.PeriodicLattice;
import rankine.bench.PlainDslash;
import rankine.bench.Repetitions;
import rankine.comm.Communicator;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.support.Text;

/**
 * {@code rankine dslash}: scaling of a matrix-free operator with a deep halo, with QUDA's flags.
 */
final class DslashCommand {
  private static final List<String> AXES = List.of("x", "y", "z", "t");
  private static final int MANY = 1_000_000;
  private static final List<Flag<Integer>> EXTENTS =
      AXES.stream()
          .map(
              axis ->
                  Flag.integer(
                      "--" + axis + "dim",
                      16,
                      1,
                      1 << 14,
                      "Sites along " + axis + " on each rank."))
          .toList();
  private static final List<Flag<Integer>> GRID =
      AXES.stream()
          .map(
              axis ->
                  Flag.integer(
                      "--" + axis + "gridsize",
                      0,
                      0,
                      1 << 16,
                      "Ranks along " + axis + "; 0 takes a share of those left over."))
          .toList();
  private static final Flag<String> PRECISION =
      Flag.choice("--prec", "double single", "double or single.");
  private static final Flag<Integer> PARTITION =
      Flag.integer(
          "--partition",
          0,
          0,
          15,
          "Directions that get a halo even on one rank: the sum of x 1, y 2, z 4 and t 8.");
  private static final Flag<Integer> ITERATIONS =
      Flag.integer("--niter", 100, 1, MANY, "Timed applications.");
  private static final Flag<Integer> WARMUP =
      Flag.integer("--warmup", 10, 0, MANY, "Applications before the timing.");
  private static final Flag<Boolean> CHECK =
      Flag.toggle("--check", "", false, "Compare with a plain loop; exit with 1 if it differs.");
  private static final List<Flag<?>> FLAGS =
      Stream.<List<? extends Flag<?>>>of(
              EXTENTS,
              GRID,
              List.of(PRECISION, PARTITION, ITERATIONS, WARMUP, CHECK),
              StudyReport.HARDWARE_FLAGS)
          .<Flag<?>>flatMap(List::stream)
          .toList();

  private DslashCommand() {}

  static void run(List<String> arguments, Communicator comm, Console console) {
    Parser parser =
        new Parser(
            "rankine dslash [flags]",
            "Times the improved staggered operator on a periodic 4D lattice.%n",
            FLAGS);
    Options options = parser.parse(arguments);
    if (options.get(Parser.HELP)) {
      console.say(parser.help());
      return;
    }
    PeriodicLattice lattice =
        new PeriodicLattice(
            EXTENTS.stream().mapToInt(options::get).toArray(),
            PeriodicLattice.completeGrid(
                GRID.stream().mapToInt(options::get).toArray(), comm.size()),
            options.get(PARTITION),
            comm.rank());
    // After a failure on one rank, closing could wait for the others.
    Hardware hardware = new Hardware(options, comm, console);
    StudyReport report = new StudyReport("dslash", options, FLAGS, hardware, console);
    study(options, lattice, hardware, report);
    hardware.close();
    report.finish();
  }

  private static void study(
      Options options, PeriodicLattice lattice, Hardware hardware, StudyReport report) {
    Machine machine = hardware.machine();
    boolean single = options.get(PRECISION).equals("single");
    StudyMemory.refuseIfShort(
        hardware,
        Dslash.needs(lattice, single, options.usesGpu()),
        "Lower --xdim, --ydim, --zdim or --tdim, which count one rank's sites.");
    List<String> halos =
        IntStream.range(0, AXES.size()).filter(lattice::isPartitioned).mapToObj(AXES::get).toList();
    report.section(
        "lattice",
        Text.format(
            "Lattice: %s in all, %s on each rank; process grid %s; %s precision; %s",
            product(lattice.globalExtents()),
            product(lattice.extents()),
            product(lattice.grid()),
            options.get(PRECISION),
            halos.isEmpty()
                ? "no halo"
                : "halos in "
                    + String.join(", ", halos)
                    + " by transport "
                    + machine.transport().name()),
        "global",
        lattice.globalExtents(),
        "local",
        lattice.extents(),
        "grid",
        lattice.grid(),
        "halos",
        halos);
    List<LatticeField> links = LatticeField.seededLinks();
    LatticeField source = LatticeField.seeded(1);
    try (Dslash dslash = new Dslash(machine, lattice, single, links)) {
      Vector field = dslash.field(source);
      Vector result = dslash.field();
      Repetitions time =
          Repetitions.measure(
              machine,
              options.get(WARMUP),
              options.get(ITERATIONS),
              () -> dslash.apply(field, result));
      report.time("seconds", "Time per application", time);
      report.communication(
          Repetitions.measure(
              machine, options.get(WARMUP), options.get(ITERATIONS), () -> dslash.exchange(field)));
      report.rates(
          time,
          Dslash.FLOPS_PER_SITE * lattice.sites(),
          dslash.bytes(),
          List.of("sites", "ghosts"),
          lattice.sites(),
          lattice.ghosts());
      report.memory(dslash.haloBytes());
      if (options.get(CHECK)) {
        report.check(
            new PlainDslash(lattice, links, source).error(machine, dslash.read(result)),
            single ? 1e-5 : 1e-13);
      }
    }
  }

  private static String product(int[] extents) {
    return Arrays.stream(extents).mapToObj(Integer::toString).collect(Collectors.joining(" x "));
  }
}
