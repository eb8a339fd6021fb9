package rankine.device.kernel;

import java.util.stream.IntStream;

/**
 * How shared rows go into messages and come out of them. A message entry holds all components of a
 * row, side by side.
 *
 * @param sent the row of each outgoing entry
 * @param rows the shared rows, each once
 * @param starts where each shared row's terms begin in {@code terms}, and where the last ends
 * @param terms incoming entries, or {@link #OWN}, in the order of their ranks
 */
public record HaloPlan(int[] sent, int[] rows, int[] starts, int[] terms) {
  /** The term that stands for this rank's own value. */
  public static final int OWN = -1;

  /** Row i of {@code rows} becomes its own value plus incoming entry i. */
  public static HaloPlan adding(int[] sent, int[] rows) {
    int[] starts = IntStream.rangeClosed(0, rows.length).map(i -> 2 * i).toArray();
    int[] terms = IntStream.range(0, 2 * rows.length).map(k -> k % 2 == 0 ? OWN : k / 2).toArray();
    return new HaloPlan(sent, rows, starts, terms);
  }
}
