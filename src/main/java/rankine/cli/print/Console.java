package rankine.cli.print;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import rankine.support.Notices;
import rankine.support.Text;

/** Standard output of rank 0, and a progress line on a terminal that never mixes with it. */
public final class Console implements Notices {
  private static final String WARNING = "Warning: ";
  private static final String NOTE = "Note: ";

  private final PrintStream out;
  private final PrintStream err;
  private final boolean speaks;
  private final boolean terminal;
  private final List<String> remarks = new ArrayList<>();
  private boolean progressShown;
  private boolean laghosOnly;

  public Console(PrintStream out, PrintStream err, boolean speaks, boolean terminal) {
    this.out = out;
    this.err = err;
    this.speaks = speaks;
    this.terminal = terminal && speaks;
  }

  /** A console that prints nothing. */
  public Console muted() {
    return new Console(out, err, false, false);
  }

  /** From now on, only {@link #sayAsLaghos} writes to standard output. */
  public synchronized void keepOutputForLaghos() {
    laghosOnly = true;
  }

  /** A line of Rankine's own. */
  @Override
  public synchronized void say(String line) {
    if (line.startsWith(WARNING) || line.startsWith(NOTE)) {
      remarks.add(line);
    }
    print(laghosOnly ? err : out, line);
  }

  /** A line that Laghos prints too. */
  public synchronized void sayAsLaghos(String line, Object... values) {
    print(out, Text.message(line, values));
  }

  private void print(PrintStream stream, String line) {
    if (speaks) {
      clearProgress();
      stream.println(line);
    }
  }

  /** This rank's warnings so far, printed or not. */
  public List<String> warnings() {
    return remarks(WARNING);
  }

  public List<String> notes() {
    return remarks(NOTE);
  }

  private synchronized List<String> remarks(String kind) {
    return remarks.stream()
        .filter(line -> line.startsWith(kind))
        .map(line -> line.substring(kind.length()))
        .toList();
  }

  public boolean showsProgress() {
    return terminal;
  }

  public synchronized void progress(String line) {
    err.print("\r" + line + "\033[K");
    err.flush();
    progressShown = true;
  }

  public synchronized void clearProgress() {
    if (progressShown) {
      err.print("\r\033[K");
      err.flush();
      progressShown = false;
    }
  }

  /** Reports a failure, on whichever rank this is. */
  public synchronized void fail(String message) {
    clearProgress();
    out.flush();
    err.println("rankine: " + message);
  }
}
