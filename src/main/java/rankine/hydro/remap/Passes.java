package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import rankine.device.kernel.PassKernels;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;

/** A remap's zone passes, which are compiled side by side. */
final class Passes {
  final PassKernels kernels;
  private final Bases bases;
  private final PassKernels.Indices nodeRows;
  private final List<Supplier<Runnable>> pending = new ArrayList<>();
  private final List<Runnable> ready = new ArrayList<>();

  Passes(Machine machine, Spaces spaces) {
    kernels = machine.device().passKernels(spaces.batching(), spaces.zoneCount());
    bases = Bases.of(spaces);
    nodeRows = kernels.indices(spaces.restriction().nodeRows());
  }

  /** What runs the pass, once {@link #await} has returned. */
  Runnable add(String name, Consumer<Zone> author) {
    Zone zone = new Zone(bases, nodeRows);
    author.accept(zone);
    int number = pending.size();
    pending.add(zone.pass.compile(name, kernels));
    return () -> ready.get(number).run();
  }

  void await() {
    pending.forEach(pass -> ready.add(pass.get()));
    pending.clear();
  }
}
