package rankine.io.output;

import java.nio.file.Path;
import rankine.comm.Communicator;
import rankine.io.OutputFiles;

/** PREFIX_STEP_mesh and a file for each field: the whole mesh, whatever the rank count. */
public final class MfemFiles implements FieldWriter {
  private final Path prefix;

  /** Collective. */
  public MfemFiles(Communicator comm, Path prefix) {
    this.prefix = prefix;
    OutputFiles.prepare(comm, "-print", file(0, "mesh"));
  }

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
