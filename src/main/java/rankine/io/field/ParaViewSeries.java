package rankine.io.field;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.text.StringEscapeUtils;
import rankine.comm.Communicator;
import rankine.io.OutputFiles;
import rankine.support.Text;

/** PREFIX.pvd, and for each step a folder with a piece from each rank that has zones. */
public final class ParaViewSeries implements FieldWriter {
  private static final Pattern ENTRY =
      Pattern.compile("<DataSet timestep=\"(\\d+\\.\\d+(?:E-?\\d+)?)\" file=\".*\"/>");

  private final Path series;
  private final Path folder;
  private final List<String> entries = new ArrayList<>();

  /** Collective. */
  public ParaViewSeries(Communicator comm, Path prefix) {
    series = OutputFiles.suffixed(prefix, ".pvd");
    folder = OutputFiles.suffixed(prefix, "_paraview");
    OutputFiles.prepare(comm, "--paraview", series);
    OutputFiles.prepare(comm, "--paraview", folder.resolve("step"));
  }

  @Override
  public void write(Snapshot snapshot) {
    Communicator comm = snapshot.comm();
    String step = Text.format("%06d", snapshot.clock().step());
    long[] zones = comm.allGather(snapshot.spaces().zoneCount());
    VtuPiece piece = new VtuPiece(snapshot);
    OutputFiles.writeOnFirst(comm, folder, () -> OutputFiles.createFolder(folder.resolve(step)));
    OutputFiles.write(
        comm,
        folder,
        () -> {
          if (zones[comm.rank()] > 0) {
            piece.write(folder.resolve(pieceName(step, comm.rank())));
          }
        });
    OutputFiles.writeOnFirst(
        comm,
        series,
        () -> {
          List<String> pieces =
              IntStream.range(0, zones.length)
                  .filter(rank -> zones[rank] > 0)
                  .mapToObj(rank -> pieceName(step, rank))
                  .toList();
          Files.writeString(folder.resolve(step + ".pvtu"), piece.index(pieces));
          list(snapshot.clock().time(), folder.getFileName() + "/" + step + ".pvtu");
        });
  }

  private static String pieceName(String step, int rank) {
    return Text.format("%s/%06d.vtu", step, rank);
  }

  private void list(double time, String file) throws IOException {
    if (entries.isEmpty() && time > 0 && Files.exists(series)) {
      // A restarted run goes on with the series that led up to it.
      ENTRY
          .matcher(Files.readString(series))
          .results()
          .filter(entry -> Double.parseDouble(entry.group(1)) < time)
          .forEach(entry -> entries.add(entry.group()));
    }
    entries.add(
        "<DataSet timestep=\""
            + time
            + "\" file=\""
            + StringEscapeUtils.escapeXml10(file)
            + "\"/>");
    String text =
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n"
            + String.join("\n", entries)
            + "\n</Collection>\n</VTKFile>\n";
    OutputFiles.replace(series, text);
  }
}
