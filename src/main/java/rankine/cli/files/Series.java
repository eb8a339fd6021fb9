package rankine.cli.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import rankine.cli.flags.Flags;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.OutputFiles;

/** The kinds of files that a flag writes for each step, under the prefix -k. */
enum Series {
  PARAVIEW(Flags.PARAVIEW, 0, "(\\d{6,18})(\\.pvtu|/\\d{6,}\\.vtu)?"),
  PRINT(Flags.PRINT, 2, "_(\\d{1,18})_(mesh|rho|v|e|p|material|fraction_\\d+%s)"),
  VISIT(Flags.VISIT, 4, "_(\\d{6,18})(\\.mfem_root(\\.partial)?|/[^/]+\\.\\d{6,})?"),
  PNG(Flags.PNG, 6, "_(\\d{6,18})(\\.png(\\.partial)?)");

  /** So many bytes of each file tell one run's frame from another's. */
  private static final int HEAD = 1 << 16;

  @SuppressWarnings("ImmutableEnumChecker")
  final Setting<Boolean> flag;

  /** Where a checkpoint's section has its two numbers. */
  final int slot;

  /**
   * What follows the prefix; its groups are the step and what a file adds to it, and %s stands for
   * more fields.
   */
  private final String ending;

  Series(Setting<Boolean> flag, int slot, String ending) {
    this.flag = flag;
    this.slot = slot;
    this.ending = ending;
  }

  static List<Series> chosen(Options options) {
    return Arrays.stream(values()).filter(series -> options.get(series.flag)).toList();
  }

  Path folder(Path prefix) {
    Path whole = prefix.toAbsolutePath();
    return this == PARAVIEW ? OutputFiles.suffixed(whole, "_paraview") : whole.resolveSibling("");
  }

  /**
   * A regular expression for the paths from {@link #folder}, with these fields beside the usual.
   */
  String names(Path prefix, List<String> fields) {
    return (this == PARAVIEW ? "" : Pattern.quote(String.valueOf(prefix.getFileName())))
        + ending.replace(
            "%s",
            fields.stream().map(field -> "|" + Pattern.quote(field)).collect(Collectors.joining()));
  }

  /** The files and folders that are there, by their steps. */
  NavigableMap<Long, List<Path>> frames(Path prefix, List<String> fields) throws IOException {
    Pattern names = Pattern.compile(names(prefix, fields));
    NavigableMap<Long, List<Path>> frames = new TreeMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder(prefix))) {
      for (Path entry : entries) {
        Matcher name = names.matcher(String.valueOf(entry.getFileName()));
        if (name.matches()
            && (name.group(2) == null ? isStepFolder(entry) : !Files.isDirectory(entry))) {
          frames.computeIfAbsent(Long.valueOf(name.group(1)), _ -> new ArrayList<>()).add(entry);
        }
      }
    }
    return frames;
  }

  /** A user's own folder may have a name like a step's, such as run_20240131. */
  private boolean isStepFolder(Path entry) {
    return this == PARAVIEW || Files.exists(entry.resolve("mesh.000000"));
  }

  /** A checksum of the sizes and the heads of a frame's files. */
  static long checksum(List<Path> frame) throws IOException {
    long total = 0;
    for (Path file : frame) {
      if (Files.isRegularFile(file)) {
        CRC32C sum = new CRC32C();
        try (InputStream in = Files.newInputStream(file)) {
          sum.update(in.readNBytes(HEAD));
        }
        total += sum.getValue() + Files.size(file);
      }
    }
    return total;
  }
}
