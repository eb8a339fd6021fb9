package rankine.cli.files;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import rankine.cli.flags.Flags;
import rankine.cli.flags.TypedPath;
import rankine.comm.Communicator;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.Claims;
import rankine.io.OutputFiles;
import rankine.support.Text;

/**
 * The files that a command reads and writes, by who uses them. No file that is written may have a
 * second use, by any path or link.
 */
public final class FileUses {
  private record Use(String user, Path file, boolean writes) {}

  /** Files whose names are made during the run; the pattern is for their paths from the folder. */
  private record Family(String user, Path folder, Pattern names) {}

  private final List<Use> uses = new ArrayList<>();
  private final List<Family> families = new ArrayList<>();

  public FileUses reads(String user, Path file) {
    uses.add(new Use(user, file, false));
    return this;
  }

  /** The file of a flag, if it was given. */
  public FileUses reads(Options options, Setting<String> flag) {
    TypedPath.of(options, flag)
        .filter(_ -> options.has(flag))
        .ifPresent(file -> reads(flag.name(), file));
    return this;
  }

  /** A file that {@link OutputFiles#replace} makes under a {@link Claims claim}. */
  FileUses replaces(String user, Path file) {
    uses.add(new Use(user, Claims.lockOf(file), true));
    return writes(user, file);
  }

  /** A file that {@link OutputFiles#replace} makes. */
  public FileUses writes(String user, Path file) {
    uses.add(new Use(user, file, true));
    uses.add(new Use(user, OutputFiles.partial(OutputFiles.place(file)), true));
    return this;
  }

  /** Files under a folder, whose paths from there match a regular expression. */
  public FileUses writes(String user, Path folder, String names) {
    families.add(new Family(user, folder, Pattern.compile(names)));
    return this;
  }

  /** The file of --json. It may be a standard stream by that stream's own name. */
  public FileUses records(Options options) {
    TypedPath.of(options, Flags.JSON)
        .ifPresent(
            file -> {
              uses.add(new Use(Flags.JSON.name(), file, true));
              uses.add(new Use(Flags.JSON.name(), Claims.lockOf(file), true));
            });
    if (!options.get(Flags.JSON).matches("/dev/(std(out|err)|fd/[12])|/proc/self/fd/[12]")) {
      redirected("standard output", Path.of("/dev/stdout"));
      redirected("standard error", Path.of("/dev/stderr"));
    }
    return this;
  }

  /** The two streams may share a file, so they count as reading it. */
  private void redirected(String name, Path stream) {
    if (Files.isRegularFile(stream)) {
      reads(name, stream);
    }
  }

  private boolean hasOutput() {
    return !families.isEmpty() || uses.stream().anyMatch(Use::writes);
  }

  /** Collective; only rank 0 looks at the files. */
  public void refuseClashes(Communicator comm) {
    if (hasOutput()) {
      OutputFiles.requireOnFirst(comm, this::compare, clash -> clash);
    }
  }

  private void compare() throws IOException {
    List<Use> all = new ArrayList<>(uses);
    for (Family family : families) {
      Path folder = OutputFiles.place(family.folder());
      for (Use use : uses) {
        Path place = OutputFiles.place(use.file());
        if (place.startsWith(folder)
            && family.names().matcher(folder.relativize(place).toString()).matches()) {
          all.add(new Use(family.user(), place, true));
        }
      }
      all.addAll(present(family));
    }
    Map<Object, Use> first = new HashMap<>();
    for (Use use : all) {
      Use other = first.putIfAbsent(identity(use.file()), use);
      if (other != null && (use.writes() || other.writes()) && !use.user().equals(other.user())) {
        throw new IOException(
            Text.format(
                "%s and %s name the same file, %s. Give each its own.",
                other.user(), use.user(), OutputFiles.place(other.file())));
      }
    }
  }

  /** What an earlier run left, which may be links. Writers unlink what lies in deeper folders. */
  private static List<Use> present(Family family) throws IOException {
    List<Use> present = new ArrayList<>();
    if (Files.isDirectory(family.folder()) && Files.isReadable(family.folder())) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(family.folder())) {
        for (Path entry : entries) {
          if (family.names().matcher(String.valueOf(entry.getFileName())).matches()) {
            present.add(new Use(family.user(), entry, true));
          }
        }
      }
    }
    return present;
  }

  /** The device and inode, which hard links share; or the place of a file that is not there yet. */
  private static Object identity(Path file) {
    Path place = OutputFiles.place(file);
    try {
      return Objects.requireNonNullElse(
          Files.readAttributes(place, BasicFileAttributes.class).fileKey(), place);
    } catch (IOException absent) {
      return place;
    }
  }
}
