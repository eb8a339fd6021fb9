package rankine.device.kernel;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/** The improved staggered operator on one rank's box. */
public interface DslashKernels {
  /** Links go in groups of this many; a group holds entry 0 of each, then entry 1, and so on. */
  int linkGroup();

  /** Overwrites the result with the hops that stay in the box. */
  void interior(DoubleArray links, DeviceVector field, DeviceVector result);

  /** Adds the hops that reach ghosts, each of which has its components side by side. */
  void exterior(DoubleArray links, DoubleArray ghosts, DeviceVector result);
}
