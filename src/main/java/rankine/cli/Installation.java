package rankine.cli;

import java.nio.file.Path;
import java.util.Objects;

/** Where this copy of Rankine lives. */
final class Installation {
  private Installation() {}

  /** The folder that holds data/, which the launcher names; else the working directory. */
  static Path home() {
    return Path.of(System.getProperty("rankine.home", ""));
  }

  static Path launcher() {
    return home().toAbsolutePath().resolve("rankine");
  }

  static String version() {
    return Objects.requireNonNullElse(
        Installation.class.getPackage().getImplementationVersion(), "unpackaged");
  }
}
