package rankine.io.field;

import com.google.gson.GsonBuilder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.io.OutputFiles;
import rankine.support.Text;

/** MFEM's VisIt data collection: PREFIX_STEP.mfem_root, and a domain from each rank with zones. */
public final class VisItCollection implements FieldWriter {
  private final Path prefix;

  /** Collective. */
  public VisItCollection(Communicator comm, Path prefix) {
    this.prefix = prefix;
    OutputFiles.prepare(comm, "-visit", root(0));
  }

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
    MfemPiece piece = MfemPiece.local(snapshot);
    OutputFiles.writeOnFirst(comm, folder, () -> OutputFiles.createFolder(folder));
    OutputFiles.write(
        comm,
        folder,
        () -> {
          if (busy[comm.rank()] > 0) {
            piece.writeFiles(
                folder.resolve("mesh" + domain), field -> folder.resolve(field.title + domain));
          }
        });
    OutputFiles.writeOnFirst(
        comm,
        root(step),
        () ->
            OutputFiles.replace(
                root(step),
                rootText(snapshot, piece, Arrays.stream(busy).sum())
                    .getBytes(StandardCharsets.UTF_8)));
  }

  private String rootText(Snapshot snapshot, MfemPiece piece, long domains) {
    Clock clock = snapshot.clock();
    String folder = folder(clock.step()).getFileName() + "/";
    String dimension = Integer.toString(snapshot.spaces().dimension());
    Map<String, Object> fields = new TreeMap<>();
    for (MfemPiece.Field field : MfemPiece.Field.SHOWN) {
      fields.put(
          field.title,
          sorted(
              Map.of(
                  "path",
                  folder + field.title + ".%06d",
                  "tags",
                  sorted(
                      Map.of(
                          "assoc",
                          "nodes",
                          "comps",
                          Integer.toString(field.in.apply(snapshot).components().length),
                          "lod",
                          Integer.toString(snapshot.spaces().orders().kinematic()),
                          "basis",
                          piece.basis(field),
                          "order",
                          Integer.toString(piece.degree(field)))))));
    }
    Object mesh =
        sorted(
            Map.of(
                "path",
                folder + "mesh.%06d",
                "format",
                "0",
                "tags",
                sorted(Map.of("spatial_dim", dimension, "topo_dim", dimension, "max_lods", "32"))));
    Object main =
        sorted(
            Map.of(
                "cycle",
                clock.step(),
                "time",
                clock.time(),
                "time_step",
                clock.dt(),
                "domains",
                domains,
                "mesh",
                mesh,
                "fields",
                fields));
    return new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .create()
            .toJson(Map.of("dsets", Map.of("main", main)))
        + "\n";
  }

  private static Object sorted(Map<String, Object> members) {
    return new TreeMap<>(members);
  }
}
