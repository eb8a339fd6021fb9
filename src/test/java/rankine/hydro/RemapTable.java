package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.hydro.remap.SingleRemaps;

/** What {@code make remaps} runs. Its name keeps it out of the suite. */
class RemapTable {
  @TempDir Path folder;

  @Test
  void everyDemandIsMet() throws IOException {
    Demands demands = new Demands();
    new SingleRemaps(
            (name, value, least, most) ->
                demands.rows.add(new Demands.Row(name, value, least, most)))
        .all();
    new RemapDemands(demands, folder).all();
    Files.write(
        Path.of("target", "remaps.txt"), demands.rows.stream().map(Object::toString).toList());
    assertEquals(List.of(), demands.missed());
  }
}
