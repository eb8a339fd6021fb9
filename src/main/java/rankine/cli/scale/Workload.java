package rankine.cli.scale;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import rankine.bench.dslash.PeriodicLattice;
import rankine.bench.scaling.Scaling;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.cli.solve.Job;
import rankine.cli.solve.SolveCommand;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Settings;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.support.BadInputException;
import rankine.support.Text;

/** What a scaling study runs, and how a size and a count of ranks become its flags. */
public enum Workload {
  SOLVER(
      4096,
      "--case -m --mesh -epm --elem-per-mpi -rs --refine-serial -rp --refine-parallel -nx --xelems -ny --yelems -nz --zelems"),
  SPMV(1_000_000, "--size --matrix"),
  DSLASH(16, "--xdim --ydim --zdim --tdim --dim --sdim"),
  GEMM(2000, "-m -n -k --m_dim --n_dim --k_dim");

  private static final List<String> LATTICE_AXES = List.of("x", "y", "z", "t");

  /** Enough steps for steady rates; run to its final time, a finer mesh would take more. */
  private static final String STEPS = "20";

  /** Enough attempts for the JIT compiler to finish, at some thousand zones on a rank. */
  private static final String WARMUP = "6";

  private final long defaultSize;
  private final String sizeFlags;

  Workload(long defaultSize, String sizeFlags) {
    this.defaultSize = defaultSize;
    this.sizeFlags = sizeFlags;
  }

  static Workload named(String word) {
    for (Workload workload : values()) {
      if (workload.word().equals(word)) {
        return workload;
      }
    }
    throw new BadInputException("scale needs a workload first: solver, spmv, dslash or gemm.");
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The first of those flags among the arguments. */
  static Optional<String> among(List<String> arguments, List<String> flags) {
    return arguments.stream()
        .map(argument -> argument.split("=", -1)[0])
        .filter(flags::contains)
        .findFirst();
  }

  /**
   * The arguments of one run.
   *
   * @param size from --sizes; without one, the user's flags or else a default set the size
   */
  public List<String> arguments(List<String> given, Scaling scaling, OptionalLong size, int ranks) {
    List<String> arguments = new ArrayList<>(this == SOLVER ? List.of() : List.of(word()));
    arguments.addAll(given);
    Optional<String> own = among(given, Text.words(sizeFlags));
    if (this == SOLVER
        && scaling == Scaling.WEAK
        && size.isEmpty()
        && among(given, Flags.CASE.names()).isPresent()) {
      arguments.addAll(refinedCase(given, ranks));
    } else if (own.isEmpty()) {
      arguments.addAll(
          Text.words(sized(given, scaling == Scaling.WEAK, size.orElse(defaultSize), ranks)));
    } else if (size.isPresent() || !scalingsOf(given).contains(scaling)) {
      throw new BadInputException(
          "%s sets the size itself, which does not go with %s. Drop it, and give the size with --sizes.",
          own.get(), size.isPresent() ? "--sizes" : scaling.word() + " scaling");
    }
    if (this == SPMV && scaling == Scaling.WEAK) {
      arguments.add("--weak");
    }
    if (this == SOLVER) {
      arguments.add("-f");
      if (among(given, Flags.WARMUP.names()).isEmpty()) {
        arguments.addAll(List.of(Flags.WARMUP.name(), WARMUP));
      }
      if (among(given, Text.words("-ms --max-steps -tf --t-final")).isEmpty()) {
        arguments.addAll(List.of("-ms", STEPS));
      }
    }
    return arguments;
  }

  /** A case keeps its domain, so its zones grow with the ranks only by whole refinements. */
  private static List<String> refinedCase(List<String> given, int ranks) {
    Options options = CaseOptions.expand(SolveCommand.parser().parse(given));
    int dimension = Job.of(options, 1, _ -> {}).mesh().dimension();
    int levels = Integer.numberOfTrailingZeros(ranks) / dimension;
    if (ranks != 1 << (levels * dimension)) {
      throw new BadInputException(
          "a weak study refines its case, which gives %1$d times the zones each time. Give --ranks powers of %1$d.",
          1 << dimension);
    }
    return List.of("-rs", Integer.toString(options.get(Settings.SERIAL_LEVELS) + levels));
  }

  /** The studies that the user's own size flags can give. */
  private Set<Scaling> scalingsOf(List<String> given) {
    return switch (this) {
      case SOLVER ->
          Set.of(
              SolveCommand.parser().parse(given).get(Flags.ZONES_PER_RANK) > 0
                  ? Scaling.WEAK
                  : Scaling.STRONG);
      case SPMV ->
          among(given, List.of("--matrix")).isPresent()
              ? Set.of(Scaling.STRONG)
              : Set.of(Scaling.values());
      case DSLASH -> Set.of(Scaling.WEAK);
      case GEMM -> Set.of(Scaling.STRONG);
    };
  }

  private String sized(List<String> given, boolean weak, long size, int ranks) {
    return switch (this) {
      case SOLVER ->
          weak
              ? "-epm " + size
              : box(SolveCommand.parser().parse(given).get(Flags.DIMENSION), size);
      case SPMV -> "--size " + size;
      case DSLASH -> lattice(given, weak, size, ranks);
      case GEMM -> {
        int[] growth = MeshPlan.rankGrid(weak ? ranks : 1, 3);
        yield Text.format(
            "-m %d -n %d -k %d", size * growth[0], size * growth[1], size * growth[2]);
      }
    };
  }

  /** The box that -epm gives one rank, so that all counts of ranks solve the same problem. */
  private static String box(int dimension, long zones) {
    MeshPlan plan =
        MeshPlan.perRank(DoubleStream.generate(() -> 1).limit(dimension).toArray(), zones, 1);
    long[] cells = ((BoxMesh) plan.base()).cells();
    return "-rs "
        + plan.levels()
        + IntStream.range(0, dimension)
            .mapToObj(axis -> " " + Settings.CELLS.get(axis).name() + " " + cells[axis])
            .collect(Collectors.joining());
  }

  private static String lattice(List<String> given, boolean weak, long side, int ranks) {
    if (!weak
        && among(given, Text.words("--gridsize --xgridsize --ygridsize --zgridsize --tgridsize"))
            .isPresent()) {
      throw new BadInputException(
          "a strong study of dslash chooses the grid of ranks itself. Drop the gridsize flags.");
    }
    int[] grid = PeriodicLattice.completeGrid(new int[LATTICE_AXES.size()], weak ? 1 : ranks);
    StringBuilder flags = new StringBuilder();
    for (int axis = 0; axis < grid.length; axis++) {
      if (side % grid[axis] != 0) {
        throw new BadInputException(
            "a lattice of side %d does not divide among %s. Give --sizes a multiple of %d.",
            side, Text.count(ranks, "rank"), grid[axis]);
      }
      flags.append(Text.format(" --%sdim %d", LATTICE_AXES.get(axis), side / grid[axis]));
    }
    return flags.toString();
  }
}
