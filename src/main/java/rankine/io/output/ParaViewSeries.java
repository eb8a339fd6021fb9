package rankine.io.output;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.text.StringEscapeUtils;
import rankine.comm.Communicator;
import rankine.hydro.Simulation;
import rankine.io.OutputFiles;
import rankine.io.checkpoint.Lineage;
import rankine.support.BadInputException;
import rankine.support.Text;

/** PREFIX.pvd, and for each step a folder with a piece from each rank that has zones. */
public final class ParaViewSeries implements FieldWriter {
  private static final Pattern ENTRY =
      Pattern.compile(
          "<DataSet timestep=\"(\\d+\\.\\d+(?:E-?\\d+)?)\" file=\"[^\"]*/(\\d{6,18})\\.pvtu\"/>");
  private static final Pattern PIECE = Pattern.compile("<Piece Source=\"([\\d/]+\\.vtu)\"");
  private static final Pattern CELLS = Pattern.compile("NumberOfCells=\"(\\d{1,18})\"");
  private static final String RUN = "<!-- run ";

  private final Path series;
  private final Path folder;
  private final String mark;
  private final List<String> entries = new ArrayList<>();

  /** Collective. */
  public ParaViewSeries(Communicator comm, Path prefix) {
    this(comm, prefix, "");
  }

  /** A series that names its run, for {@link #refuseForeign}. Collective. */
  public ParaViewSeries(Communicator comm, Path prefix, Lineage lineage) {
    this(comm, prefix, RUN + Long.toHexString(lineage.origin()) + " -->");
  }

  private ParaViewSeries(Communicator comm, Path prefix, String mark) {
    this.mark = mark;
    String name = String.valueOf(prefix.getFileName());
    if (!StringEscapeUtils.unescapeXml(StringEscapeUtils.escapeXml10(name)).equals(name)) {
      throw new BadInputException(
          "-k has a control character, which ParaView's XML cannot hold. Give another name.");
    }
    series = OutputFiles.suffixed(prefix, ".pvd");
    folder = OutputFiles.suffixed(prefix, "_paraview");
    OutputFiles.prepare(comm, "--paraview", series);
    OutputFiles.prepare(comm, "--paraview", folder.resolve("step"));
  }

  /**
   * Refuses a series that {@link #write} would extend, unless it is the restarted simulation's own.
   * No file is changed. Collective.
   */
  public void refuseForeign(Communicator comm, Simulation simulation, Lineage lineage) {
    long zones = simulation.spaces().mesh().zoneCount();
    Ownership.require(
        comm, series, "-k another prefix", text -> checkEntries(text, zones, lineage));
  }

  private void checkEntries(String text, long zones, Lineage lineage) throws IOException {
    List<MatchResult> listed = ENTRY.matcher(text).results().toList();
    if (listed.isEmpty() || listed.size() != text.split("<DataSet", -1).length - 1) {
      throw new IOException("it is not a series as --paraview writes it");
    }
    if (text.contains(RUN) && !text.contains(mark)) {
      throw new IOException("another run wrote it, which began with other options or files");
    }
    for (MatchResult entry : listed) {
      long step = Long.parseLong(entry.group(2));
      double time = Double.parseDouble(entry.group(1));
      if (!lineage.admits(step, time, entry.equals(listed.getLast()))) {
        throw Ownership.otherTime(step, time);
      }
    }
    Path index = folder.resolve(listed.getFirst().group(2) + ".pvtu");
    if (!text.contains(RUN) && Files.exists(index) && zonesOf(index) != zones) {
      throw new IOException("another run wrote it, on another mesh");
    }
  }

  /** From the heads of a step's pieces. */
  private long zonesOf(Path index) throws IOException {
    long zones = 0;
    for (MatchResult piece : PIECE.matcher(Files.readString(index)).results().toList()) {
      try (InputStream in = Files.newInputStream(folder.resolve(piece.group(1)))) {
        Matcher cells = CELLS.matcher(new String(in.readNBytes(1024), StandardCharsets.UTF_8));
        zones += cells.find() ? Long.parseLong(cells.group(1)) : 0;
      }
    }
    return zones;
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
            piece.write(Ownership.unlinked(folder.resolve(pieceName(step, comm.rank()))));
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
          Files.writeString(
              Ownership.unlinked(folder.resolve(step + ".pvtu")), piece.index(pieces));
          list(snapshot.clock().time(), folder.getFileName() + "/" + step + ".pvtu");
        });
  }

  private static String pieceName(String step, int rank) {
    return Text.format("%s/%06d.vtu", step, rank);
  }

  /** An XML reader would take these for spaces in an attribute. */
  private static String keepingBlanks(String entry) {
    return entry.replace("\n", "&#10;").replace("\r", "&#13;").replace("\t", "&#9;");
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
        "<?xml version=\"1.0\"?>\n"
            + (mark.isEmpty() ? "" : mark + "\n")
            + "<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n"
            + entries.stream().map(ParaViewSeries::keepingBlanks).collect(Collectors.joining("\n"))
            + "\n</Collection>\n</VTKFile>\n";
    OutputFiles.replace(series, text);
  }
}
