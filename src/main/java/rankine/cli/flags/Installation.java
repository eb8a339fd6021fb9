package rankine.cli.flags;

import java.nio.file.Path;
import java.util.Objects;

/** Where this copy of Rankine lives. */
public final class Installation {
  private Installation() {}

  /** The folder that holds data/, which the launcher names; else the working directory. */
  public static Path home() {
    return Path.of(System.getProperty("rankine.home", ""));
  }

  public static Path launcher() {
    return home().toAbsolutePath().resolve("rankine");
  }

  public static String version() {
    return Objects.requireNonNullElse(
        Installation.class.getPackage().getImplementationVersion(), "unpackaged");
  }
}
