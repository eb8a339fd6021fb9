package rankine.cli.flags;

import java.nio.file.Path;
import java.util.Objects;
import rankine.support.host.Host;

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

  /** The name that the launcher was started by, if that is laghos. */
  public static String name() {
    return System.getProperty("rankine.name", "rankine");
  }

  /** What the launcher noted when it built the jar; "-dirty" ends it if the sources had edits. */
  public static String commit() {
    return Host.lines(home().resolve("target/app/built")).stream().findFirst().orElse("unknown");
  }

  public static String version() {
    return Objects.requireNonNullElse(
        Installation.class.getPackage().getImplementationVersion(), "unpackaged");
  }
}
