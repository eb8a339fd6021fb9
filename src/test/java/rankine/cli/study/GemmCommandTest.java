package rankine.cli.study;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;

class GemmCommandTest {
  @Test
  void reportsAndRecordsAForcedPlan(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("gemm.json");
    String out =
        Run.onRanks(
                4,
                "gemm -m 90 -n 70 -k 110 -s pm2,sm2,pk2 -t float --transpose NT --alpha 2 --beta -1 --block-cyclic 16x8 --test -r 2 --threads 1 --json "
                    + file)
            .succeeded()
            .out();
    for (String phrase :
        List.of(
            "Plan: pm2,pk2,sm2",
            "lower bound",
            "Planned peak",
            "Measured peak",
            "Test passed",
            "GFLOP/s",
            "redistribution")) {
      assertTrue(out.contains(phrase), out);
    }
    JsonObject record = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    long measured =
        record
            .getAsJsonObject("measured_memory_bytes")
            .getAsJsonArray("host_by_rank")
            .get(0)
            .getAsLong();
    assertTrue(
        measured > 0
            && measured <= record.getAsJsonObject("planned_memory_bytes").get("host").getAsLong());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-m 0 -n 0 -k 0 --max-memory 0",
        "-m 0 -n 0 -k 72057594037927936 --max-memory 1.5x"
      })
  void anEmptyProductNeedsNoMemory(String flags) {
    String out = Run.onRanks(2, "gemm --test --threads 1 " + flags).succeeded().out();
    assertTrue(out.contains("Planned peak per rank: host 0 B"), out);
  }

  @Tag("gpu")
  @Test
  void plansForRanksAndGpusThatAreNotHere() {
    assertTrue(
        Run.of("gemm -m 1000000 -n 1000000 -k 1000000 -d cuda --dry-run --ranks 1000003")
            .succeeded()
            .out()
            .contains("of 1000003 ranks"));
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -m -1                                           | 2 | whole number
      -m 1000000000 -n 1000000000                     | 2 | 2^56
      -s px2                                          | 2 | pm2,sm2,pk2
      -s pm2                                          | 2 | need 2 ranks
      --block-cyclic --grid 2x2                       | 2 | need 4 ranks
      --max-memory much                               | 2 | 800M
      --ranks 4                                       | 2 | --dry-run
      --backend scalapack --grid 1x2                  | 2 | mpirun -np 2
      --dry-run --ranks 2 --transport nccl            | 2 | without -d cuda
          --json .                                        | 2 | (it is a folder
          --max-memory 10M                                | 1 | would do is 3
      --max-memory 1                                  | 1 | No rank count
      -m 1000000 -n 1000000                           | 1 | is missing
      -m 9 -n 9 -k 99 -t float --alpha 3e38 --test    | 1 | --test failed
      """)
  void refusesWithOneMessage(String flags, int status, String phrase) {
    Run.of("gemm --threads 1 " + flags).failed(status, phrase);
  }
}
