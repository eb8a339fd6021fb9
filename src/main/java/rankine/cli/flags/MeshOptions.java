package rankine.cli.flags;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.io.mesh.MeshReader;
import rankine.io.mesh.MeshUse;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** Turns the mesh's flags into a {@link MeshPlan}. */
public final class MeshOptions {
  private MeshOptions() {}

  public static boolean namesFile(Options options) {
    return !options.get(Flags.MESH).equals("default");
  }

  /** The bytes of the file that -m names; none for a generated box. */
  public static byte[] content(Options options) {
    return namesFile(options) ? MeshReader.content(file(options)) : new byte[0];
  }

  /** Plans the mesh, with {@code content} in place of the file that -m names. */
  public static MeshPlan plan(Options options, byte[] content, int ranks, Notices notices) {
    if (options.get(Flags.ZONES_PER_RANK) > 0) {
      return perRank(options, ranks);
    }
    MeshUse use = MeshUse.walls(false, Settings.periodicAxes(options));
    BaseMesh base =
        namesFile(options)
            ? MeshReader.open(options.get(Flags.MESH), content, use, notices).mesh()
            : box(options);
    return plan(options, base, ranks, notices);
  }

  public static MeshPlan plan(Options options, BaseMesh base, int ranks, Notices notices) {
    return new MeshPlan(
        base,
        options.get(Settings.SERIAL_LEVELS),
        options.get(Settings.PARALLEL_LEVELS),
        partitioning(options, base.dimension(), ranks, notices));
  }

  private static MeshPlan perRank(Options options, int ranks) {
    List<Setting<?>> clashing = new ArrayList<>(Flags.named("-nx -ny -nz -rs -rp -c"));
    clashing.removeIf(flag -> !options.has(flag));
    if (namesFile(options)) {
      clashing.add(Flags.MESH);
    }
    if (options.get(Flags.PARTITION) != 0) {
      clashing.add(Flags.PARTITION);
    }
    if (!clashing.isEmpty()) {
      throw new BadInputException(
          "-epm makes, refines and divides its own box, so it cannot go with %s. Drop one of the two.",
          clashing.getFirst().name());
    }
    if ((double) ranks * options.get(Flags.ZONES_PER_RANK) > 1e17) {
      throw new BadInputException(
          "-epm on that many ranks gives more zones than 64 bits can number. Lower -epm or the ranks.");
    }
    BoxMesh box = box(options);
    double[] widths =
        Settings.WIDTHS.stream().limit(box.dimension()).mapToDouble(options::get).toArray();
    return MeshPlan.perRank(widths, options.get(Flags.ZONES_PER_RANK), ranks)
        .periodicAlong(box.periodic());
  }

  private static Path file(Options options) {
    Path file =
        TypedPath.required(options, Flags.MESH, "-m is empty. Give a mesh file, or 'default'.");
    Path shipped = Installation.home().resolve("data").resolve(String.valueOf(file.getFileName()));
    if (!Files.exists(file) && Files.isRegularFile(shipped)) {
      throw new BadInputException(
          "the mesh %s does not exist. For the standard mesh of that name, give -m %s",
          file, shipped);
    }
    return file;
  }

  static BoxMesh box(Options options) {
    return Settings.box(options, options.get(Flags.DIMENSION));
  }

  private static Partitioning partitioning(
      Options options, int dimension, int ranks, Notices notices) {
    int[] slabs = options.get(Flags.SLABS);
    if (slabs.length > 0) {
      if (slabs.length != dimension || product(slabs) != ranks) {
        String fitting =
            Arrays.stream(MeshPlan.rankGrid(ranks, dimension))
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" "));
        throw new BadInputException(
            "-c '%s' does not match a %dD mesh on %s: it needs %s whose product is %d, such as -c '%s'.",
            options.text(Flags.SLABS),
            dimension,
            Text.count(ranks, "rank"),
            Text.count(dimension, "number"),
            ranks,
            fitting);
      }
      return new Partitioning.Cartesian(slabs);
    }
    int code = options.get(Flags.PARTITION);
    if (code == 0) {
      return new Partitioning.Graph();
    }
    int[] ratio = Integer.toString(code).chars().map(digit -> digit - '0').toArray();
    if (ratio.length != dimension || product(ratio) == 0) {
      throw new BadInputException(
          "-pt %d does not match a %dD mesh: give a digit from 1 to 9 for each axis, such as %s, or 0 for METIS.",
          code, dimension, "1".repeat(dimension));
    }
    int unit =
        (int) Math.round(Math.pow((double) ranks / (double) product(ratio), 1.0 / dimension));
    int[] scaled = Arrays.stream(ratio).map(digit -> digit * unit).toArray();
    if (product(scaled) == ranks) {
      return new Partitioning.Cartesian(scaled);
    }
    notices.note(
        "no split of %s has the ratio -pt %s, so the default partitioner is used.",
        Text.count(ranks, "rank"), code);
    return new Partitioning.Graph();
  }

  private static long product(int[] counts) {
    return Arrays.stream(counts).asLongStream().reduce(1, Math::multiplyExact);
  }
}
