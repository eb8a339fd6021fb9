package rankine.cli.study;

import java.util.ArrayList;
import java.util.List;
import rankine.bench.Repetitions;
import rankine.cli.print.Console;
import rankine.cli.print.JsonRecord;
import rankine.cli.print.RunRecord;
import rankine.support.Notices;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** The lines that a {@link Study} prints, and the same figures for --json. */
final class StudyReport implements Notices {
  private final RunRecord record;
  private final Console console;
  private final List<String> failures = new ArrayList<>();

  StudyReport(RunRecord record, Console console) {
    this.record = record;
    this.console = console;
  }

  @Override
  public void say(String line) {
    console.say(line);
  }

  /** Records a value that has no line of its own. */
  void put(String name, Object value) {
    record.put(name, () -> value);
  }

  /** Prints a line, and returns the record for its figures. */
  JsonRecord section(String name, String line) {
    say(line);
    JsonRecord figures = new JsonRecord();
    put(name, figures);
    return figures;
  }

  void time(String name, String label, Repetitions time) {
    String line =
        Text.format(
            "%s: min %.4f, median %.4f, max %.4f ms over %s",
            label,
            1e3 * time.min(),
            1e3 * time.median(),
            1e3 * time.max(),
            Text.count(time.slowest().length, "run"));
    section(name, line)
        .with("min", time.min())
        .with("median", time.median())
        .with("max", time.max());
  }

  /** Ends the run as failed, once all is reported. */
  void fail(String message) {
    failures.add(message);
  }

  void finish() {
    if (!failures.isEmpty()) {
      throw new RunFailedException(failures.getFirst());
    }
  }
}
