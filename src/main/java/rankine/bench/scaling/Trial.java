package rankine.bench.scaling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.host.Host;
import rankine.support.host.Subprocess;

/**
 * One case of a study.
 *
 * @param name unique in the study, and fit for a file's name
 * @param command the program and its flags, without a launcher and without --json
 */
public record Trial(String name, int ranks, List<String> command) {
  public Path record(Path folder, int repeat) {
    return folder.resolve(name + "-" + repeat + ".json");
  }

  public Path log(Path folder, int repeat) {
    return folder.resolve(name + "-" + repeat + ".log");
  }

  /** The whole command line of a repeat. */
  public List<String> line(List<String> launcher, Path folder, int repeat) {
    List<String> line = new ArrayList<>(launcher);
    if (!launcher.isEmpty()) {
      line.addAll(List.of("-n", Integer.toString(ranks)));
    }
    line.addAll(command);
    line.addAll(List.of("--json", record(folder, repeat).toString()));
    return line;
  }

  /** Runs a repeat; a {@link RunFailedException} says why it gave no result. */
  public Measurement run(List<String> launcher, Path folder, int repeat, Duration limit) {
    Path log = log(folder, repeat);
    try {
      Files.deleteIfExists(record(folder, repeat));
      OptionalInt status = Subprocess.run(line(launcher, folder, repeat), log, limit);
      if (status.isEmpty()) {
        throw new RunFailedException("stopped after " + limit.toSeconds() + " s; raise --timeout");
      }
      if (status.getAsInt() != 0) {
        String cause =
            Host.lines(log).stream()
                .filter(line -> line.startsWith("rankine: "))
                .findFirst()
                .map(line -> " (" + line + ")")
                .orElse("");
        throw new RunFailedException("status " + status.getAsInt() + cause + "; see " + log);
      }
      return SavedRuns.read(record(folder, repeat)).getFirst();
    } catch (IOException e) {
      throw new RunFailedException(e.getMessage() + "; check --launcher and rankine doctor", e);
    } catch (BadInputException e) {
      throw new RunFailedException(String.valueOf(e.getMessage()), e);
    }
  }
}
