package rankine.io.probe;

import java.util.ArrayList;
import java.util.List;
import rankine.device.kernel.ProbeKernels;
import rankine.device.kernel.ZoneShape;
import rankine.hydro.Simulation;
import rankine.hydro.state.ShownField;
import rankine.hydro.state.ZoneData;

/**
 * What the probes read of a zone, in one array: its positions and its velocities by component, and
 * then some {@link ZoneData}.
 */
final class ZoneRecord {
  private final List<ZoneData> parts = new ArrayList<>();
  private final int continuous;

  /** The pressure's inputs come first, and so the energy. The mass moments come last. */
  ZoneRecord(Simulation simulation) {
    ZoneShape shape = simulation.spaces().shape();
    continuous = 2 * shape.dimension() * shape.nodes();
    parts.addAll(simulation.readout().pressureProjection().inputs());
    simulation.readout().registry().shown().stream()
        .map(ShownField::data)
        .filter(data -> start(data) < 0)
        .forEachOrdered(parts::add);
    parts.add(
        new ZoneData("moments", () -> simulation.massMoments().local().data(), shape.l2Dofs()));
  }

  /** Where the energy begins, and so the pressure's inputs. */
  int energy() {
    return continuous;
  }

  /** Where that data begins; negative if it is not read. */
  int start(ZoneData data) {
    int start = continuous;
    for (ZoneData part : parts) {
      if (part.name().equals(data.name())) {
        return start;
      }
      start += part.perZone();
    }
    return -1;
  }

  /** The arrays as they are now. */
  List<ProbeKernels.Local> arrays() {
    return parts.stream()
        .map(data -> new ProbeKernels.Local(data.array(), data.perZone()))
        .toList();
  }
}
