package rankine.cli.solve;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.Run;
import rankine.hydro.Solution;

/** The record of --json is enough to hand in. */
public class RecordTest {
  private static final String TINY = "-dim 2 -rs 1 -ms 3" + Solution.QUICK;

  @TempDir Path folder;

  public static JsonObject read(Path file) throws IOException {
    return JsonParser.parseString(Files.readString(file)).getAsJsonObject();
  }

  private Path file() {
    return folder.resolve("run.json");
  }

  private static List<String> texts(JsonArray array) {
    return array.asList().stream().map(JsonElement::getAsString).toList();
  }

  @Test
  void holdsTheCommandTheTimeTheWarningsAndEachTimersSpread() throws IOException {
    String line = TINY + "-cgm 1 -c '2 1' --json " + file();
    Instant before = Instant.now();
    Run run = Run.onRanks(2, line).succeeded();
    JsonObject record = read(file());
    assertEquals(Run.split("rankine " + line), texts(record.getAsJsonArray("command_line")));
    assertEquals("done", record.get("status").getAsString());
    Instant started = Instant.parse(record.get("started").getAsString());
    assertTrue(
        before.isBefore(started)
            && started.isBefore(Instant.parse(record.get("finished").getAsString())));
    List<String> printed =
        run.out()
            .lines()
            .filter(text -> text.startsWith("Warning: "))
            .map(text -> text.substring(9))
            .toList();
    assertTrue(printed.size() >= 2, run.out());
    assertEquals(printed, texts(record.getAsJsonArray("warnings")));
    JsonObject timings = record.getAsJsonObject("timings");
    for (String name : List.of("t1", "t2", "t3", "tt", "energy_solve")) {
      JsonObject spread = timings.getAsJsonObject("over_ranks").getAsJsonObject(name);
      double min = spread.get("min").getAsDouble();
      double max = spread.get("max").getAsDouble();
      assertEquals(timings.get(name).getAsDouble(), max, name);
      assertTrue(0 < min && min < max, name);
      assertEquals((min + max) / 2, spread.get("mean").getAsDouble(), 1e-12, name);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-p 0 -dim 2 -rs 0 -ok 3 -ot 2 -tf 50 -cfl 50 -s 1, collapsed",
    "-rs 12, does not fit",
    "-dim 2 -rs 0 -cgt 1e-14 -E0 2 -chk, check failed",
    "spmv --size 100000000000, does not fit"
  })
  void isWrittenForAFailedRunWhichReportThenNames(String line, String cause) throws IOException {
    Run.of(line + Solution.QUICK + "--json " + file()).failed(1, cause);
    JsonObject record = read(file());
    assertEquals("failed", record.get("status").getAsString());
    assertTrue(record.get("error").getAsString().contains(cause), record.toString());
    assertTrue(record.has("options") && record.has("hardware"), record.toString());
    Run.of("report " + file()).failed(2, "it failed", cause);
  }

  @Test
  void isLeftAloneByARefusal() throws IOException {
    Files.writeString(file(), "earlier");
    Run.of("-ok 1 -ot 2 --json " + file()).failed(2, "-ot");
    assertEquals("earlier", Files.readString(file()));
  }

  @Test
  void isComparableOnlyWithoutADoubt() throws IOException {
    int tooMany = 4 * Runtime.getRuntime().availableProcessors();
    for (String flags : List.of("", "--solver fast", "--threads " + tooMany)) {
      Run run = Run.of(TINY + flags + " --json " + file()).succeeded();
      JsonObject figures = read(file()).getAsJsonObject("figures_of_merit");
      List<String> doubts = texts(figures.getAsJsonArray("not_comparable_because"));
      assertEquals(doubts.isEmpty(), figures.get("comparable").getAsBoolean());
      assertEquals(flags.contains("fast"), doubts.contains("--solver fast does other work"));
      assertEquals(flags.contains("threads"), doubts.contains("threads shared a core"));
      assertEquals(run.out().contains("still compiling"), doubts.toString().contains("compiling"));
    }
    assertFalse(read(file()).getAsJsonObject("figures_of_merit").get("comparable").getAsBoolean());
  }
}
