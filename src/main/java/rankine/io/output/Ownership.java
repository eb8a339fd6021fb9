package rankine.io.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.IORunnable;
import rankine.comm.Communicator;
import rankine.io.OutputFiles;
import rankine.support.Text;

/** A run changes only its own files. */
public final class Ownership {

  private Ownership() {}

  /**
   * Refuses a file for the reason that the check throws. One that is absent or empty is anyone's.
   * Collective.
   */
  public static void require(Communicator comm, Path file, String remedy, IORunnable check) {
    String refusal = "this restart cannot extend %s: %s. Give %s, or move that one away.";
    OutputFiles.requireOnFirst(
        comm,
        () -> {
          if (Files.exists(file) && Files.size(file) > 0) {
            check.run();
          }
        },
        cause -> Text.format(refusal, file, cause, remedy));
  }

  public static IOException otherTime(long step, double time) {
    return new IOException(
        Text.format("another run wrote it, whose step %d is at t = %.8g", step, time));
  }
}
