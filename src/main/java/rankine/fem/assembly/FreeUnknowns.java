package rankine.fem.assembly;

import java.util.Arrays;
import java.util.stream.IntStream;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.Strips;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.RowPartition;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/**
 * The velocity components that no wall holds, each on the rank that owns its node: the rows of the
 * assembled mass matrix. A rank numbers its own component by component.
 */
public final class FreeUnknowns {
  final RowPartition partition;
  private final Layout layout;
  private final Halo halo;

  /** By component and node: the global number, or -1 at a wall. */
  final long[][] numbers;

  /** For each of this rank's unknowns: its place in a continuous vector. */
  final int[] places;

  final int stride;

  private final AssemblyKernels.Gather fromNodes;
  private final AssemblyKernels.Gather toNodes;

  /** Of so many components, without those whose bits are set in their rows. Collective. */
  FreeUnknowns(
      Machine machine,
      Spaces spaces,
      AssemblyKernels kernels,
      Halo halo,
      int components,
      byte[] fixed) {
    this.halo = halo;
    int owned = spaces.continuousLayout(machine).owned();

    stride = spaces.stride();
    places =
        IntStream.range(0, components * stride)
            .filter(at -> at % stride < owned && ((fixed[at % stride] >> (at / stride)) & 1) == 0)
            .toArray();
    partition = RowPartition.ofCounts(machine.comm(), places.length);
    layout = partition.layout(machine, 1);
    int[] unknowns = new int[components * stride];
    Arrays.fill(unknowns, -1);
    for (int unknown = 0; unknown < places.length; unknown++) {
      unknowns[places[unknown]] = unknown;
    }
    numbers = new long[components][];
    for (int c = 0; c < numbers.length; c++) {
      double[] global =
          Arrays.stream(unknowns, c * stride, c * stride + spaces.rows())
              .mapToDouble(own -> own < 0 ? -1 : (double) (partition.first() + own))
              .toArray();
      spaces.shared().merge(global, Math::max);
      numbers[c] = Arrays.stream(global).mapToLong(number -> (long) number).toArray();
    }
    fromNodes = kernels.gather(places);
    toNodes = kernels.gather(unknowns);
  }

  public Layout layout() {
    return layout;
  }

  /** Takes the unknowns out of a continuous vector. */
  public void take(Vector continuous, Vector unknowns) {
    fromNodes.apply(0, places.length, 1, whole(continuous), whole(unknowns));
  }

  /** The continuous vector with these unknowns, and zero at the walls. Collective. */
  public void give(Vector unknowns, Vector continuous) {
    toNodes.apply(0, numbers.length * stride, 1, whole(unknowns), whole(continuous));
    // Only the owner's copy of a shared row is set, so the sum hands it to the others.
    halo.startSum(continuous);
    halo.finishSum(continuous);
  }

  private static Strips whole(Vector vector) {
    return new Strips(vector.local().data(), 0, 0);
  }
}
