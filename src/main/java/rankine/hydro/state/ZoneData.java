package rankine.hydro.state;

import java.util.function.Supplier;
import rankine.device.DoubleArray;

/**
 * A batched array in the device's memory, with so many numbers for each zone.
 *
 * @param source gives the array, which may be another one after each step
 */
public record ZoneData(String name, Supplier<DoubleArray> source, int perZone) {
  public static ZoneData of(String name, DoubleArray array, int perZone) {
    return new ZoneData(name, () -> array, perZone);
  }

  public DoubleArray array() {
    return source.get();
  }

  /** A copy on the host. */
  public double[] read() {
    return array().read();
  }
}
