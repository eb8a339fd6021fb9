package rankine.cli.flags;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.support.BadInputException;

/**
 * Paths from the command line. Java replaces the bytes that the locale cannot decode, and would
 * then use another file than the one meant. The launcher reads paths as UTF-8, and any other is
 * refused.
 */
public final class TypedPath {
  private static final int UNDECODED = 0xFFFD;
  private static final Path WORKING_FOLDER = Path.of("/proc/self/cwd");

  private TypedPath() {}

  /** The path of that name, which a refusal calls {@code what}. */
  public static Path of(String what, String name) {
    try {
      Path path = Path.of(name);
      if (name.indexOf(UNDECODED) >= 0) {
        throw unreadable(what);
      }
      if (!path.isAbsolute() && !knowsWorkingFolder()) {
        throw unreadable("the working folder");
      }
      return path;
    } catch (InvalidPathException e) {
      throw new BadInputException(
          what + " is not a usable path (" + e.getReason() + "). Check it and the locale.", e);
    }
  }

  /** The working folder by the name that other processes know. */
  public static Path workingFolder() {
    try {
      return of("the working folder", Path.of("").toRealPath().toString());
    } catch (IOException e) {
      throw new BadInputException("the working folder is gone. Change to another.", e);
    }
  }

  private static boolean knowsWorkingFolder() {
    try {
      return !Files.isDirectory(WORKING_FOLDER) || Files.isSameFile(Path.of(""), WORKING_FOLDER);
    } catch (IOException e) {
      return false;
    }
  }

  private static BadInputException unreadable(String what) {
    return new BadInputException(
        "%s has a name that is not valid %s. Rename it.",
        what, System.getProperty("sun.jnu.encoding"));
  }

  /** The path that a flag names, unless it is empty. */
  public static Optional<Path> of(Options options, Setting<String> flag) {
    return Optional.of(options.get(flag))
        .filter(name -> !name.isEmpty())
        .map(name -> of(flag.name(), name));
  }

  /** The path that a flag names. An empty one is refused with that complaint. */
  public static Path required(Options options, Setting<String> flag, String complaint) {
    return of(options, flag).orElseThrow(() -> new BadInputException(complaint));
  }
}
