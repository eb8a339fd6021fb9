package rankine.io.output;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.io.OutputFiles;
import rankine.support.Text;

/** MFEM's VisIt data collection: PREFIX_STEP.mfem_root, and a domain from each rank with zones. */
public record VisItCollection(Path prefix) implements FieldWriter {
  private Path folder(long step) {
    return OutputFiles.suffixed(prefix, Text.format("_%06d", step));
  }

  private Path root(long step) {
    return OutputFiles.suffixed(folder(step), ".mfem_root");
  }

  @Override
  public void write(Snapshot snapshot) {
    Communicator comm = snapshot.comm();
    long step = snapshot.clock().step();
    Path folder = folder(step);
    long[] busy = comm.allGather(Math.min(snapshot.spaces().zoneCount(), 1));
    String domain = Text.format(".%06d", Arrays.stream(busy, 0, comm.rank()).sum());
    MfemPiece piece = new MfemPiece(ZoneRecords.local(snapshot));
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
    JsonObject root = new JsonObject();
    JsonObject main = child(child(root, "dsets"), "main");
    main.addProperty("cycle", clock.step());
    main.addProperty("time", clock.time());
    main.addProperty("time_step", clock.dt());
    main.addProperty("domains", domains);
    JsonObject mesh = child(main, "mesh");
    mesh.addProperty("format", "0");
    JsonObject meshTags = tags(mesh, folder + "mesh");
    meshTags.addProperty("spatial_dim", Integer.toString(snapshot.spaces().dimension()));
    meshTags.addProperty("topo_dim", Integer.toString(snapshot.spaces().dimension()));
    meshTags.addProperty("max_lods", "32");
    JsonObject fields = child(main, "fields");
    for (MfemField field : piece.shown()) {
      JsonObject tags = tags(child(fields, field.title()), folder + field.title());
      tags.addProperty("assoc", "nodes");
      tags.addProperty("comps", Integer.toString(field.stored().components().length));
      tags.addProperty("lod", Integer.toString(snapshot.spaces().orders().kinematic()));
      tags.addProperty("basis", field.collection());
      tags.addProperty("order", Integer.toString(field.degree()));
    }
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(root) + "\n";
  }

  /** Gives the mesh or a field the pattern of its domains' files, and returns its empty tags. */
  private static JsonObject tags(JsonObject entry, String files) {
    entry.addProperty("path", files + ".%06d");
    return child(entry, "tags");
  }

  private static JsonObject child(JsonObject parent, String name) {
    JsonObject child = new JsonObject();
    parent.add(name, child);
    return child;
  }
}
