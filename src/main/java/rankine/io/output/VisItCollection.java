package rankine.io.output;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.io.OutputFiles;
import rankine.io.format.JsonRecord;
import rankine.support.Text;

/** MFEM's VisIt data collection: PREFIX_STEP.mfem_root, and a domain from each host with zones. */
public record VisItCollection(Path prefix) implements Consumer<Snapshot> {
  private Path folder(long step) {
    return OutputFiles.suffixed(prefix, Text.format("_%06d", step));
  }

  private Path root(long step) {
    return OutputFiles.suffixed(folder(step), ".mfem_root");
  }

  @Override
  public void accept(Snapshot snapshot) {
    Communicator comm = snapshot.comm();
    long step = snapshot.clock().step();
    Path folder = folder(step);
    ZoneRecords zones = ZoneRecords.byHost(snapshot);
    long[] busy = comm.allGather(Math.min(zones.count(), 1));
    String domain = Text.format(".%06d", Arrays.stream(busy, 0, comm.rank()).sum());
    MfemPiece piece = new MfemPiece(zones);
    OutputFiles.writeOnFirst(comm, folder, () -> OutputFiles.createFolder(folder));
    OutputFiles.write(
        comm,
        folder,
        () -> {
          if (busy[comm.rank()] > 0) {
            piece.writeFiles(
                folder.resolve("mesh" + domain), field -> folder.resolve(field.title() + domain));
          }
        });
    OutputFiles.writeOnFirst(
        comm,
        root(step),
        () ->
            OutputFiles.replace(root(step), rootText(snapshot, piece, Arrays.stream(busy).sum())));
  }

  private String rootText(Snapshot snapshot, MfemPiece piece, long domains) {
    Clock clock = snapshot.clock();
    String folder = folder(clock.step()).getFileName() + "/";
    String dimension = Integer.toString(snapshot.spaces().dimension());
    JsonRecord fields = new JsonRecord();
    for (MfemField field : piece.shown()) {
      JsonRecord tags =
          new JsonRecord()
              .with("assoc", "nodes")
              .with("comps", Integer.toString(field.stored().components().length))
              .with("lod", Integer.toString(snapshot.spaces().orders().kinematic()))
              .with("basis", field.collection())
              .with("order", Integer.toString(field.degree()));
      fields.with(field.title(), entry(new JsonRecord(), folder + field.title(), tags));
    }
    JsonRecord tags =
        new JsonRecord()
            .with("spatial_dim", dimension)
            .with("topo_dim", dimension)
            .with("max_lods", "32");
    JsonRecord main =
        new JsonRecord()
            .with("cycle", clock.step())
            .with("time", clock.time())
            .with("time_step", clock.dt())
            .with("domains", domains)
            .with("mesh", entry(new JsonRecord().with("format", "0"), folder + "mesh", tags))
            .with("fields", fields);
    return new JsonRecord().with("dsets", Map.of("main", main)).text();
  }

  /** Gives the mesh or a field the pattern of its domains' files, and its tags. */
  private static JsonRecord entry(JsonRecord entry, String files, JsonRecord tags) {
    return entry.with("path", files + ".%06d").with("tags", tags);
  }
}
