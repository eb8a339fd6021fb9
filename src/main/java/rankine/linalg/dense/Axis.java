package rankine.linalg.dense;

import java.util.List;
import java.util.Locale;

/** The three directions of a product: C's rows, C's columns, and the sum. */
public enum Axis {
  M,
  N,
  K;

  static final List<Axis> ALL = List.of(values());

  /** The letter in a list of steps. */
  public String letter() {
    return name().toLowerCase(Locale.ROOT);
  }
}
