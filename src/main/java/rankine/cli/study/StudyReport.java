package rankine.cli.study;

import java.util.List;
import rankine.bench.Repetitions;
import rankine.cli.print.Console;
import rankine.cli.print.RunRecord;
import rankine.io.format.JsonRecord;
import rankine.linalg.Machine;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * The lines that a {@link Study} prints, and the same figures for --json.
 *
 * @param failures the first of these ends the run, once all is reported
 */
record StudyReport(Machine machine, RunRecord record, Console console, List<String> failures)
    implements Notices {

  @Override
  public void say(String line) {
    console.say(line);
  }

  /** Records a value that has no line of its own. */
  void put(String name, Object value) {
    record.put(name, () -> value);
  }

  /** Prints a line, and returns the record for its figures. */
  JsonRecord section(String name, String line, Object... values) {
    say(line, values);
    JsonRecord figures = new JsonRecord();
    put(name, figures);
    return figures;
  }

  void time(String name, String label, Repetitions time) {
    section(
            name,
            "%s: min %.4f, median %.4f, max %.4f ms over %s",
            label,
            1e3 * time.min(),
            1e3 * time.median(),
            1e3 * time.max(),
            Text.count(time.slowest().length, "run"))
        .with("min", time.min())
        .with("median", time.median())
        .with("max", time.max());
  }
}
