package rankine.mesh.partition;

import com.carrotsearch.hppc.BitMixer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.comm.CrystalRouter;
import rankine.comm.Words;
import rankine.mesh.Bounds;

/**
 * Finds which ranks' boxes meet, without any rank seeing them all. Space is cut into cubes whose
 * side is a power of two, and each cube has a home on some rank. A box goes to the few cubes that
 * it touches among those just large enough to hold it, and among all larger ones in use. So two
 * boxes that meet share a cube of the size of the larger, however unlike they are.
 */
public final class BoxDirectory {
  /**
   * A record is its cube's key, its rank, its flags, and then the box's least and greatest corner.
   */
  private static final int HEAD = 3;

  private static final int WANTED = 1;

  /** The flag of a record whose cube is of its box's own size. */
  private static final int FITTED = 2;

  /** A smaller box, such as a point, takes cubes of 2 to the minus this of the largest. */
  private static final int MOST_LEVELS = 24;

  private final Communicator comm;
  private final CrystalRouter router;
  private final int top;

  private BoxDirectory(Communicator comm, int top) {
    this.comm = comm;
    this.top = top;
    router = new CrystalRouter(comm);
  }

  /**
   * The ranks that hold a box which meets one that this rank wants, or the reverse, in ascending
   * order. They list this rank too, and it may list itself. Collective.
   */
  public static int[] partners(Communicator comm, List<Bounds> held, List<Bounds> wanted) {
    int own =
        Stream.concat(held.stream(), wanted.stream())
            .mapToInt(BoxDirectory::level)
            .max()
            .orElse(Double.MIN_EXPONENT);
    BoxDirectory directory = new BoxDirectory(comm, (int) comm.max(own));
    held.forEach(box -> directory.register(box, 0));
    wanted.forEach(box -> directory.register(box, WANTED));
    directory.router.deliver().stream()
        .collect(Collectors.groupingBy(record -> record[0]))
        .values()
        .forEach(directory::introduce);
    return directory.router.deliver().stream()
        .mapToInt(record -> (int) record[0])
        .sorted()
        .distinct()
        .toArray();
  }

  /** The exponent of the smallest cubes that are wider than the box. */
  private static int level(Bounds box) {
    return 1 + Math.getExponent(box.longestSide());
  }

  private void register(Bounds box, int flags) {
    int fitted = Math.max(level(box), top - MOST_LEVELS);
    long[] corners = Words.of(box.corners());
    for (int level = fitted; level <= top; level++) {
      long[] keys = {level};
      for (int axis = 0; axis < box.low().length; axis++) {
        long first = (long) Math.floor(Math.scalb(box.low()[axis], -level));
        long last = (long) Math.floor(Math.scalb(box.high()[axis], -level));
        keys =
            Arrays.stream(keys)
                .flatMap(
                    key ->
                        LongStream.rangeClosed(first, last).map(cube -> BitMixer.mix64(key) + cube))
                .toArray();
      }
      for (long key : keys) {
        LongStream head = LongStream.of(key, comm.rank(), flags | (level == fitted ? FITTED : 0));
        router.add(router.homeOf(key), LongStream.concat(head, Arrays.stream(corners)).toArray());
      }
    }
  }

  /** Two boxes that are both too small for the cube are compared in a smaller one. */
  private void introduce(List<long[]> inCube) {
    for (long[] one : inCube) {
      if ((one[2] & FITTED) == 0) {
        continue;
      }
      for (long[] other : inCube) {
        if (((one[2] ^ other[2]) & WANTED) != 0 && box(one).meets(box(other))) {
          router.add((int) one[1], other[1]);
          router.add((int) other[1], one[1]);
        }
      }
    }
  }

  private static Bounds box(long[] record) {
    return Bounds.ofCorners(Words.doubles(Arrays.copyOfRange(record, HEAD, record.length)));
  }
}
