package rankine.device;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The type of a dense matrix's entries. */
public enum Precision {
  DOUBLE,
  FLOAT;

  public int bytes() {
    return this == DOUBLE ? Double.BYTES : Float.BYTES;
  }

  /** The distance from 1 to the next number. */
  public double epsilon() {
    return this == DOUBLE ? Math.ulp(1.0) : Math.ulp(1f);
  }

  public double get(MemorySegment memory, long index) {
    return this == DOUBLE
        ? memory.getAtIndex(ValueLayout.JAVA_DOUBLE, index)
        : memory.getAtIndex(ValueLayout.JAVA_FLOAT, index);
  }

  public void set(MemorySegment memory, long index, double value) {
    if (this == DOUBLE) {
      memory.setAtIndex(ValueLayout.JAVA_DOUBLE, index, value);
    } else {
      memory.setAtIndex(ValueLayout.JAVA_FLOAT, index, (float) value);
    }
  }
}
