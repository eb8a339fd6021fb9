package rankine.io.output;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import rankine.comm.Communicator;
import rankine.io.OutputFiles;
import rankine.support.BadInputException;
import rankine.support.Text;

/** A run changes only its own files. */
public final class Ownership {
  /** Throws the reason why a file with this text is not the run's own. */
  @FunctionalInterface
  public interface Check {
    void of(String text) throws IOException;
  }

  private Ownership() {}

  /** A file that is absent or empty is anyone's. Collective. */
  public static void require(Communicator comm, Path file, String remedy, Check check) {
    requireBy(
        comm,
        file,
        remedy,
        () -> check.of(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)));
  }

  /** The same, for a check that reads the file itself. Collective. */
  public static void requireBy(
      Communicator comm, Path file, String remedy, OutputFiles.Work check) {
    OutputFiles.attempt(
            comm,
            () -> {
              if (comm.rank() == 0 && Files.exists(file) && Files.size(file) > 0) {
                check.run();
              }
            })
        .ifPresent(
            reason -> {
              throw new BadInputException(
                  Text.format(
                      "this restart cannot extend %s: %s. Give %s, or move that one away.",
                      file, reason, remedy));
            });
  }

  /** Frees a name for a new file, so that writing it cannot reach another through a link. */
  public static Path unlinked(Path file) throws IOException {
    if (!Files.isDirectory(file)) {
      Files.deleteIfExists(file);
    }
    return file;
  }

  public static IOException otherTime(long step, double time) {
    return new IOException(
        Text.format("another run wrote it, whose step %d is at t = %.8g", step, time));
  }
}
