package rankine.hydro.remap;

import java.util.function.Consumer;
import rankine.device.kernel.PassKernels;
import rankine.fem.pass.Passes;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;
import rankine.physics.Symmetry;

/** Passes over a rank's segments, quadrilaterals or hexahedra. */
final class ZonePasses {
  final Passes passes;
  final Spaces spaces;
  final Symmetry symmetry;
  private final Bases bases;
  private final PassKernels.Indices nodeRows;

  ZonePasses(Machine machine, Spaces spaces, Symmetry symmetry) {
    this.spaces = spaces;
    this.symmetry = symmetry;
    passes = new Passes(machine, spaces.batching(), spaces.zoneCount());
    bases = Bases.of(spaces);
    nodeRows = passes.kernels.indices(spaces.restriction().nodeRows());
  }

  /** Starts to compile a pass; see {@link Passes#add}. */
  Runnable add(String name, Consumer<Zone> author) {
    return passes.add(name, pass -> author.accept(new Zone(pass, bases, symmetry, nodeRows)));
  }
}
