package rankine.io.checkpoint;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.shared.ThreadWorld;

class SectionWriterTest {
  @TempDir Path folder;

  /** The ranks have the records in turn, and each record is filled with its number. */
  private Path written(int ranks, int records, int size) {
    Path file = folder.resolve("on" + ranks);
    var _ =
        ThreadWorld.run(
            ranks,
            comm -> {
              long[] numbers =
                  LongStream.range(0, records)
                      .filter(n -> (n + 1) % ranks == comm.rank())
                      .toArray();
              Section.Transfer filler =
                  (place, record) -> {
                    while (record.hasRemaining()) {
                      record.putDouble(numbers[place] + 0.5);
                    }
                  };
              SectionWriter.write(
                  comm,
                  file,
                  List.of(
                      SectionWriter.Share.single(comm, "odd", new byte[] {1, 2, 3}, true),
                      new SectionWriter.Share(
                          new Section("zones", records, size, true), numbers, filler)));
              return file;
            });
    return file;
  }

  /** Stretches of one piece and of several, and ranks with a short one or none. */
  @ParameterizedTest
  @CsvSource({"3, 1000, 24", "3, 20, 1048576", "5, 6, 8", "4, 1, 8"})
  void scatteredRecordsMakeTheFileOfOneRank(int ranks, int records, int size) throws IOException {
    assertEquals(-1, Files.mismatch(written(1, records, size), written(ranks, records, size)));
  }
}
