package rankine.device.kernel;

import rankine.device.DeviceVector;

/** This rank's share of a {@link LinePlan}'s operator, the fast solver's preconditioner. */
public interface LineSolves {
  /** For a y that is zero on entry. */
  void apply(DeviceVector x, DeviceVector y, Tally tally);

  /** Fits S to the matrix with this inverse diagonal. It must precede the first {@link #apply}. */
  void scale(DeviceVector inverseDiagonal);
}
