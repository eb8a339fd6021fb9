package rankine.io.checkpoint;

import com.carrotsearch.hppc.DoubleArrayList;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;
import rankine.hydro.Clock;

/**
 * Which run a state belongs to, through all its restarts: a number for how the run began, and the
 * time after each of its steps. A restart tells by these whether a series of output is its own.
 */
public final class Lineage {
  /**
   * Energies summed on another device or rank count, or a file saved with 15 digits, still agree.
   */
  private static final double TOLERANCE = 1e-11;

  static final String SECTION = "lineage";

  private final long origin;
  private final long firstStep;
  private final DoubleArrayList times = new DoubleArrayList();

  /** Starts the lineage of a run whose steps before this clock are unknown. */
  public Lineage(long origin, Clock from) {
    this.origin = origin;
    firstStep = from.step();
    times.add(from.time());
  }

  /** Reads a checkpoint's lineage; nothing if it was written without one. */
  public static Optional<Lineage> read(Path file) {
    return Checkpoint.section(file, SECTION).map(content -> parse(file, content));
  }

  private static Lineage parse(Path file, byte[] content) {
    ByteBuffer bytes = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.remaining() < 3 * Long.BYTES || bytes.remaining() % Long.BYTES != 0) {
      throw Checkpoint.refusal(file, "it is damaged: section '" + SECTION + "' is not valid");
    }
    Lineage lineage =
        new Lineage(bytes.getLong(), new Clock(bytes.getLong(), 0, bytes.getDouble(), 0));
    while (bytes.hasRemaining()) {
      lineage.times.add(bytes.getDouble());
    }
    return lineage;
  }

  byte[] bytes() {
    byte[] bytes = new byte[Long.BYTES * (2 + times.size())];
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    buffer.putLong(origin).putLong(firstStep).asDoubleBuffer().put(times.buffer, 0, times.size());
    return bytes;
  }

  public long origin() {
    return origin;
  }

  /** Adds the clock's step, if it is the next. */
  public void advance(Clock clock) {
    if (clock.step() == firstStep + times.size()) {
      times.add(clock.time());
    }
  }

  public boolean knows(long step) {
    return step >= firstStep && step - firstStep < times.size();
  }

  /**
   * Whether this run can have been at that time after that step.
   *
   * @param last whether a run may have ended there, with a step cut short to reach its final time
   */
  public boolean admits(long step, double time, boolean last) {
    if (!knows(step)) {
      return step < firstStep ? time < times.get(0) : time > times.get(times.size() - 1);
    }
    int at = (int) (step - firstStep);
    return agree(time, times.get(at), time)
        || (last && at > 0 && times.get(at - 1) < time && time < times.get(at));
  }

  /** Whether two values differ only by round-off in numbers of that size. */
  public static boolean agree(double one, double other, double size) {
    return Math.abs(one - other) <= TOLERANCE * Math.abs(size);
  }
}
