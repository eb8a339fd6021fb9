package rankine.device.kernel;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/** What conjugate gradients need under walls that follow no axis. */
public interface WallKernels {
  Projectors projectors();

  /** Multiplies the components of each listed row by that row's matrix. */
  void project(DeviceVector vector);

  /** Replaces each of {@code count} scalars, from {@code first} on, by their sum. */
  void pool(DoubleArray scalars, int first, int count);
}
