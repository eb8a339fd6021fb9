package rankine.io.output;

import java.nio.file.Path;
import java.util.function.Consumer;
import rankine.io.OutputFiles;

/** PREFIX_STEP_mesh and a file for each field: the whole mesh, whatever the rank count. */
public record MfemFiles(Path prefix) implements Consumer<Snapshot> {
  private Path file(long step, String suffix) {
    return OutputFiles.suffixed(prefix, "_" + step + "_" + suffix);
  }

  @Override
  public void accept(Snapshot snapshot) {
    long step = snapshot.clock().step();
    MfemPiece piece = new MfemPiece(ZoneRecords.gathered(snapshot, "-print"));
    OutputFiles.writeOnFirst(
        snapshot.comm(),
        file(step, "*"),
        () -> piece.writeFiles(file(step, "mesh"), field -> file(step, field.suffix())));
  }
}
