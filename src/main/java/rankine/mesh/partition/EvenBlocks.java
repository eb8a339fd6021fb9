package rankine.mesh.partition;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.mesh.BoxMesh;
import rankine.mesh.MappedMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.topology.RefinedMesh;

/**
 * A case's box, cut into equal blocks. Each is one lattice for the fast solver's line solves, which
 * the ragged parts of a graph partitioner would break up.
 *
 * @param mesh the box before its transform, at the coarsest level that the blocks divide
 * @param ranks along each axis
 */
record EvenBlocks(RefinedMesh mesh, int[] ranks) {
  /** The most surface that a block may have, over that of a cube of its size. */
  private static final double MOST_SURFACE = 1.35;

  /** Nothing for another mesh, or where no compact blocks divide the serial mesh. */
  static Optional<EvenBlocks> of(MeshPlan plan, int count) {
    if (!(plan.base() instanceof MappedMesh mapped) || mapped.box().isEmpty()) {
      return Optional.empty();
    }
    BoxMesh box = mapped.box().orElseThrow();
    return grids(count, box.dimension())
        .filter(ranks -> divides(box, plan.serialLevels(), ranks))
        .min(Comparator.comparingDouble(ranks -> surface(box, ranks)))
        .filter(ranks -> surface(box, ranks) <= MOST_SURFACE)
        .map(
            ranks -> {
              int level = 0;
              while (!divides(box, level, ranks)) {
                level++;
              }
              return new EvenBlocks(new RefinedMesh(box, level), ranks);
            });
  }

  /** Every way to write the count as a product of so many factors. */
  private static Stream<int[]> grids(int count, int axes) {
    return axes == 1
        ? Stream.of(new int[] {count})
        : IntStream.rangeClosed(1, count)
            .filter(first -> count % first == 0)
            .boxed()
            .flatMap(
                first ->
                    grids(count / first, axes - 1)
                        .map(
                            rest ->
                                IntStream.concat(IntStream.of(first), Arrays.stream(rest))
                                    .toArray()));
  }

  private static boolean divides(BoxMesh box, int level, int[] ranks) {
    return IntStream.range(0, ranks.length)
        .allMatch(axis -> (box.cells()[axis] << level) % ranks[axis] == 0);
  }

  /** The arithmetic mean of a block's inverse sides, over their geometric mean. */
  private static double surface(BoxMesh box, int[] ranks) {
    double sum = 0;
    double product = 1;
    for (int axis = 0; axis < ranks.length; axis++) {
      double inverse = ranks[axis] / (double) box.cells()[axis];
      sum += inverse;
      product *= inverse;
    }
    return sum / ranks.length / StrictMath.pow(product, 1.0 / ranks.length);
  }
}
