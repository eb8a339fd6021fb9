package rankine.cli.solve;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.hydro.Scheme;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.support.Text;

/** The lines that only --format laghos prints, or that it lays out in another way. */
final class LaghosLayout {
  /** Laghos's options, in the order in which it lists them. */
  static final List<Setting<?>> FLAGS =
      Flags.named(
          "-dim -m -epm -nx -ny -nz -E0 -Sx -Sy -Sz -rs -rp -p -ok -ot -oq -s -tf -cfl -cgt -ftz"
              + " -dtol -cgm -ms -pa -iv -vis -vs -visit -print -k -d -chk -err -mb -f -gam -pool -nc -dev");

  /** The defaults in which Laghos differs from Rankine. */
  static final Options DEFAULTS =
      new Options(Map.of(Flags.OUTPUT, "results/Laghos", Flags.NONCONFORMING, "true"));

  private static final String HEADING =
      "| Ranks | Zones   | H1 dofs | L2 dofs | QP | N dofs   | FOM0   | FOM1   | T1   | FOM2   | T2   | FOM3   | T3   | FOM    | TT   |";

  /** The columns of that table, which Rankine's own layout has too. */
  static final List<String> COLUMNS =
      Arrays.stream(HEADING.split("\\|", 0)).skip(1).map(String::strip).toList();

  private static final String ROW =
      "| %6s| %8s| %8s| %8s| %3s| %9s| %7s| %7s| %5s| %7s| %5s| %7s| %5s| %7s| %5s| ";

  private LaghosLayout() {}

  /** Whether Laghos would turn from -pa to -fa, which it does in 1D after it has listed -pa. */
  private static boolean leavesPartialAssembly(Job job) {
    return job.settings().fullAssembly() && job.options().get(Settings.PARTIAL_ASSEMBLY);
  }

  static List<String> options(Job job) {
    Options options =
        (leavesPartialAssembly(job) ? job.options() : job.inEffect())
            .with(Flags.GPU, Math.max(0, job.options().get(Flags.GPU)));
    return FLAGS.stream()
        .filter(CaseOptions.applicable(options)::contains)
        .flatMap(flag -> Report.optionLine(flag, value(options.get(flag))).stream())
        .toList();
  }

  /** A value as a C++ stream prints it: a real has six digits, less the zeros that end them. */
  private static String value(Object value) {
    return switch (value) {
      case Double real ->
          Text.format("%g", real).replaceFirst("(?:(\\.\\d*[1-9])|\\.)0*(e|$)", "$1$2");
      case Scheme scheme -> Integer.toString(scheme.number());
      default -> value.toString();
    };
  }

  static List<String> device(boolean gpu, String transport) {
    return gpu
        ? List.of(
            "Device configuration: cuda,cpu",
            "Memory configuration: host-std,cuda",
            "Use GPU-aware MPI:    " + (transport.equals("gpu-aware") ? "yes" : "no"))
        : List.of("Device configuration: cpu", "Memory configuration: host-std");
  }

  /** The lines that Laghos prints between the device and the count of zones. */
  static List<String> mesh(Job job) {
    List<String> lines = new ArrayList<>();
    if (job.options().get(Flags.ZONES_PER_RANK) > 0 && job.mesh().base() instanceof BoxMesh box) {
      lines.addAll(blocks(box.cells(), job.mesh().levels(), job.ranks()));
    }
    if (leavesPartialAssembly(job)) {
      lines.add("Laghos does not support PA in 1D. Switching to FA.");
    }
    if (job.mesh().dimension() > 1 && job.options().get(Flags.NONCONFORMING)) {
      lines.add("Using non-conforming mesh.");
    }
    return lines;
  }

  /** The box of -epm. Laghos counts a rank's refined zones in reals. */
  private static List<String> blocks(long[] cells, int levels, int ranks) {
    long[] grid = Arrays.stream(MeshPlan.rankGrid(ranks, cells.length)).asLongStream().toArray();
    long[] block = IntStream.range(0, cells.length).mapToLong(i -> cells[i] / grid[i]).toArray();
    long[] fine = Arrays.stream(cells).map(count -> count << levels).toArray();
    return List.of(
        "--- Mesh generation: ",
        "Par mesh:    " + extents(fine) + " (" + product(fine) + " elements)",
        Arrays.stream(block)
                .mapToObj(count -> value((double) (count << levels)))
                .collect(Collectors.joining(" x ", "Elem / task: ", " ("))
            + value((double) product(fine) / ranks)
            + " elements)",
        "MPI blocks:  " + extents(grid) + " (" + ranks + " mpi tasks)",
        "-",
        "Serial mesh: " + extents(cells) + " (" + product(cells) + " elements)",
        "Elem / task: " + extents(block),
        "Par refine:  " + levels,
        "--- ");
  }

  private static String extents(long[] counts) {
    return Arrays.stream(counts).mapToObj(Long::toString).collect(Collectors.joining(" x "));
  }

  private static long product(long[] counts) {
    return Arrays.stream(counts).reduce(1, Math::multiplyExact);
  }

  static List<String> table(List<String> cells) {
    return List.of(HEADING, Text.format(ROW, cells.toArray()));
  }
}
