package rankine.device.gpu.cuda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.comm.shared.ThreadWorld;
import rankine.linalg.Machines;
import rankine.support.Notices;

class KernelCacheTest {
  private static final byte[] CODE = {1, 2, 3};

  private final AtomicInteger compilations = new AtomicInteger();

  private byte[] get(Path folder, String key, Notices notices) {
    return new KernelCache(folder, notices)
        .get(
            "mass",
            key,
            () -> {
              compilations.incrementAndGet();
              return CODE.clone();
            });
  }

  @Test
  void compilesOnceForEachKeyAndAgainAfterDamage(@TempDir Path folder) throws IOException {
    get(folder, "a", Machines.SILENT);
    assertArrayEquals(CODE, get(folder, "a", Machines.SILENT));
    assertEquals(1, compilations.get());
    try (Stream<Path> files = Files.list(folder)) {
      Files.write(files.findFirst().orElseThrow(), new byte[11]);
    }
    assertArrayEquals(CODE, get(folder, "a", Machines.SILENT));
    get(folder, "b", Machines.SILENT);
    assertEquals(3, compilations.get());
  }

  @Test
  void concurrentRunsAllGetWholeCode(@TempDir Path folder) {
    ThreadWorld.run(
            8,
            _ ->
                IntStream.range(0, 20)
                    .mapToObj(key -> get(folder, "key" + key, Machines.SILENT))
                    .toList())
        .forEach(codes -> codes.forEach(code -> assertArrayEquals(CODE, code)));
  }

  @Test
  void aFolderThatCannotBeWrittenIsReported(@TempDir Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    assertArrayEquals(
        CODE, get(Files.createFile(folder.resolve("file")).resolve("below"), "a", lines::add));
    assertTrue(lines.getFirst().contains("RANKINE_CACHE"));
  }
}
