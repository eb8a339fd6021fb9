package rankine.io.internal.probe;

import java.util.List;
import java.util.function.IntFunction;
import rankine.device.Device;
import rankine.device.DeviceVector;
import rankine.device.ProbeKernels;
import rankine.device.Restriction;
import rankine.hydro.Composition;

/** Brings some zones' part of one array of a run with a remap to the host. */
final class MixedFetch {
  private final Composition.ZoneData data;
  private final ProbeKernels kernels;

  MixedFetch(Device device, Restriction zones, Composition.ZoneData data) {
    this.data = data;
    // No node is fetched, so a GPU is spared another copy of their rows.
    kernels =
        device.probeKernels(
            new Restriction(zones.batching(), zones.zones(), 0, new int[1], new byte[1]),
            0,
            data.perZone());
  }

  /** As {@link ProbeKernels#fetch}. */
  IntFunction<double[]> of(int[] zones) {
    int length = Math.toIntExact(data.array().length());
    return kernels.fetch(
        zones, List.of(), List.of(new DeviceVector(data.array(), 1, length, length, length)));
  }
}
