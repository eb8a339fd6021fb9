package rankine.io.output;

import java.nio.file.Path;
import rankine.io.OutputFiles;

/** PREFIX_STEP_mesh and a file for each field: the whole mesh, whatever the rank count. */
public record MfemFiles(Path prefix) implements FieldWriter {
  private Path file(long step, String suffix) {
    return OutputFiles.suffixed(prefix, "_" + step + "_" + suffix);
  }

  @Override
  public void write(Snapshot snapshot) {
    long step = snapshot.clock().step();
    MfemPiece piece = new MfemPiece(ZoneRecords.gathered(snapshot, "-print"));
    OutputFiles.writeOnFirst(
        snapshot.comm(),
        file(step, "*"),
        () -> piece.writeFiles(file(step, "mesh"), field -> file(step, field.suffix())));
  }
}
