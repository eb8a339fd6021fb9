package rankine.linalg.exchange;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import rankine.device.Device;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.NeighbourExchange;
import rankine.linalg.Layout;
import rankine.linalg.Vector;

/**
 * Sums the contributions to shared rows, from other ranks and across periodic seams. A fused sweep
 * packs and adds them by itself.
 */
public final class Halo extends NeighbourExchange {
  /** Before the messages leave, a row that is sent takes over what its other images hold. */
  private final Consumer<DeviceVector> fold;

  private final Consumer<DeviceVector> sumImages;
  private final Consumer<DeviceVector> copyToImages;

  public Halo(Layout layout, SharedRows shared) {
    super(
        layout.machine().comm(),
        layout.machine().device(),
        layout.machine().transport(),
        shared.plan,
        layout.components(),
        shared.neighbours,
        shared.starts,
        shared.starts);
    int[][] images = shared.images;
    BitSet sent = shared.rows();
    int[][] crossing =
        Arrays.stream(images).filter(rows -> sent.get(rows[0])).toArray(int[][]::new);
    fold = local(layout, crossing, (image, count) -> image == 0 ? count : 0);
    sumImages = local(layout, images, (_, count) -> count);
    copyToImages = local(layout, images, (_, _) -> 1);
  }

  /**
   * Sets each image of some nodes to the sum of the node's first few, through a message that stays
   * on the device.
   *
   * @param terms how many, from an image's place among those of its node and their count
   */
  private static Consumer<DeviceVector> local(
      Layout layout, int[][] nodes, IntBinaryOperator terms) {
    if (nodes.length == 0) {
      return _ -> {};
    }
    int[] rows = Arrays.stream(nodes).flatMapToInt(Arrays::stream).toArray();
    IntArrayList starts = IntArrayList.from(0);
    IntArrayList entries = new IntArrayList();
    for (int[] images : nodes) {
      int first = starts.size() - 1;
      for (int image = 0; image < images.length; image++) {
        IntStream.range(first, first + terms.applyAsInt(image, images.length))
            .forEach(entries::add);
        starts.add(entries.size());
      }
    }
    Device device = layout.machine().device();
    HaloKernels kernels =
        device.haloKernels(new HaloPlan(rows, rows, starts.toArray(), entries.toArray()));
    DoubleArray message = device.doubles((long) rows.length * layout.components());
    return vector -> {
      kernels.pack(vector, message);
      kernels.sum(message, vector);
    };
  }

  public void startSum(Vector vector) {
    fold.accept(vector.local());
    start(vector.local());
  }

  public void finishSum(Vector vector) {
    finish(vector.local());
    sumImages.accept(vector.local());
  }

  /** Gives all images of each node on a seam the value of the first. */
  public void copyToImages(Vector vector) {
    copyToImages.accept(vector.local());
  }
}
