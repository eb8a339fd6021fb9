package rankine.io.format;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.io.output.BrokenOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.Communicator;
import rankine.comm.shared.ThreadWorld;
import rankine.io.OutputFiles;
import rankine.support.Text;

class VtuTest {
  /** Segments with two points each. */
  private static Vtu segments(long first, int cells) {
    Vtu grid =
        new Vtu(
            2L * cells,
            array ->
                LongStream.range(6 * first, 6 * (first + cells))
                    .forEach(k -> array.accept(Math.sin((double) k))),
            cells,
            array ->
                LongStream.range(2 * first, 2 * (first + cells)).asDoubleStream().forEach(array),
            cell -> 2 * (first + cell + 1),
            _ -> 3);
    grid.addCellData("zone", Vtu.Type.Int32, cell -> first + cell);
    return grid;
  }

  private static void share(Communicator comm, int[] cells, OutputStream out) throws IOException {
    long before = Arrays.stream(cells, 0, comm.rank()).sum();
    Vtu grid = segments(before, cells[comm.rank()]);
    grid.shareWith(
        new VtuBlocks(
            comm, IntStream.range(0, cells.length).toArray(), before, Arrays.stream(cells).sum()));
    try {
      if (before == 0) {
        grid.write(out);
      }
    } finally {
      grid.passOn();
    }
  }

  /** Shares within a block, across blocks, and that end where a block does. */
  @ParameterizedTest
  @ValueSource(strings = {"1 1 1", "5000 3 20000 1", "4096 4096 8192", "65536 1", "1 65535"})
  void ranksWriteTheBytesOfOne(String counts) throws IOException {
    int[] cells = Text.words(counts).stream().mapToInt(Integer::parseInt).toArray();
    ByteArrayOutputStream alone = new ByteArrayOutputStream();
    segments(0, Arrays.stream(cells).sum()).write(alone);
    ByteArrayOutputStream together = new ByteArrayOutputStream();
    var _ =
        ThreadWorld.run(
            cells.length, comm -> OutputFiles.attempt(comm, () -> share(comm, cells, together)));
    assertArrayEquals(alone.toByteArray(), together.toByteArray());
  }

  @Test
  void aFailureOfTheWriterReachesAllRanks() {
    OutputStream full = new BrokenOutputStream(new IOException("full"));
    assertEquals(
        Collections.nCopies(2, Optional.of("full")),
        ThreadWorld.run(
            2, comm -> OutputFiles.attempt(comm, () -> share(comm, new int[] {9, 9}, full))));
  }
}
