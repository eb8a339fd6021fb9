package rankine.cli.print;

import java.io.PrintStream;
import rankine.support.Notices;

/** Standard output of rank 0, and a progress line on a terminal that never mixes with it. */
public final class Console implements Notices {
  private final PrintStream out;
  private final PrintStream err;
  private final boolean speaks;
  private final boolean terminal;
  private boolean progressShown;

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

  @Override
  public synchronized void say(String line) {
    if (speaks) {
      clearProgress();
      out.println(line);
    }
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
