package rankine.io.output;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.text.StringEscapeUtils;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.hydro.Simulation;
import rankine.io.OutputFiles;
import rankine.io.checkpoint.Lineage;
import rankine.io.format.Vtu;
import rankine.io.format.VtuBlocks;
import rankine.io.format.Xml;
import rankine.support.BadInputException;
import rankine.support.Text;

/** PREFIX.pvd, and for each step a folder with a piece from each host that has zones. */
public final class ParaViewSeries implements Consumer<Snapshot> {
  private static final Pattern INDEX = Pattern.compile("(?s).*/(\\d{6,18})\\.pvtu");
  private static final String RUN = "<!-- run ";

  /** One step of the series. */
  private record Frame(long step, double time) {}

  private final Communicator comm;
  private final Path series;
  private final Path folder;

  /** The comment that names the run, by which a restart knows its own series. */
  private final String mark;

  /** On rank 0: what the series lists. */
  private final List<Frame> frames = new ArrayList<>();

  /** Collective. */
  public ParaViewSeries(Communicator comm, Path prefix, Lineage lineage) {
    this.comm = comm;
    mark = RUN + Long.toHexString(lineage.origin()) + " -->";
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

  /** Takes up a restarted simulation's series, and refuses another run's. Collective. */
  public void resume(Simulation simulation, Lineage lineage) {
    long zones = simulation.spaces().mesh().zoneCount();
    Ownership.require(comm, series, "-k another prefix", () -> load(zones, lineage));
  }

  private void load(long zones, Lineage lineage) throws IOException {
    try {
      for (Map<String, String> entry : elements(series, "DataSet", Integer.MAX_VALUE)) {
        String step = INDEX.matcher(entry.getOrDefault("file", "")).replaceFirst("$1");
        frames.add(
            new Frame(
                Long.parseLong(step), Double.parseDouble(entry.getOrDefault("timestep", ""))));
      }
    } catch (NumberFormatException e) {
      frames.clear();
    }
    String text = Files.readString(series, StandardCharsets.ISO_8859_1);
    if (frames.isEmpty()) {
      throw new IOException("it is not a series as --paraview writes it");
    }
    if (text.contains(RUN) && !text.contains(mark)) {
      throw new IOException("another run wrote it, which began with other options or files");
    }
    for (Frame frame : frames) {
      if (!lineage.admits(frame.step(), frame.time(), frame.equals(frames.getLast()))) {
        throw Ownership.otherTime(frame.step(), frame.time());
      }
    }
    Path index = folder.resolve(name(frames.getFirst().step()) + ".pvtu");
    if (!text.contains(RUN) && Files.exists(index) && zonesOf(index) != zones) {
      throw new IOException("another run wrote it, on another mesh");
    }
  }

  /** Counts the zones of a step from the heads of its pieces. */
  private long zonesOf(Path index) throws IOException {
    long zones = 0;
    for (Map<String, String> piece : elements(index, "Piece", Integer.MAX_VALUE)) {
      for (Map<String, String> head :
          elements(folder.resolve(piece.getOrDefault("Source", "")), "Piece", 1)) {
        String count = head.getOrDefault("NumberOfCells", "");
        zones += count.matches("\\d{1,18}") ? Long.parseLong(count) : 0;
      }
    }
    return zones;
  }

  /** The attributes of the first so many elements with a name. */
  private static List<Map<String, String>> elements(Path file, String name, int most)
      throws IOException {
    List<Map<String, String>> found = new ArrayList<>();
    try (Reader in =
        new InputStreamReader(
            BOMInputStream.builder().setPath(file).get(), StandardCharsets.UTF_8)) {
      for (XMLStreamReader xml = Xml.reader(in); found.size() < most && xml.hasNext(); xml.next()) {
        if (xml.isStartElement() && xml.getLocalName().equals(name)) {
          found.add(Xml.attributes(xml));
        }
      }
    } catch (XMLStreamException e) {
      throw new IOException("it is not a series as --paraview writes it", e);
    }
    return found;
  }

  /** Drops a restarted series' entries from this step on. Collective. */
  public void cutAt(long step) {
    frames.removeIf(frame -> frame.step() >= step);
    OutputFiles.writeOnFirst(comm, series, frames.isEmpty() ? () -> {} : this::list);
  }

  @Override
  public void accept(Snapshot snapshot) {
    String step = name(snapshot.clock().step());
    long[] zones = comm.allGather(snapshot.spaces().zoneCount());
    Placement placement = comm.placement();
    IntFunction<int[]> busyOn =
        host -> Arrays.stream(placement.ranksOn(host)).filter(rank -> zones[rank] > 0).toArray();
    int[] mates = busyOn.apply(placement.hostOf(comm.rank()));
    long before =
        Arrays.stream(mates)
            .filter(rank -> rank < comm.rank())
            .mapToLong(rank -> zones[rank])
            .sum();
    long all = Arrays.stream(mates).mapToLong(rank -> zones[rank]).sum();
    Vtu piece = VtuPiece.of(snapshot, new VtuBlocks(comm, mates, before, all));
    OutputFiles.writeOnFirst(comm, folder, () -> OutputFiles.createFolder(folder.resolve(step)));
    OutputFiles.write(
        comm,
        folder,
        () -> {
          if (zones[comm.rank()] > 0) {
            try {
              if (before == 0) {
                OutputFiles.create(folder.resolve(pieceName(step, comm.rank())), piece::write);
              }
            } finally {
              piece.passOn();
            }
          }
        });
    OutputFiles.writeOnFirst(
        comm,
        series,
        () -> {
          List<String> pieces =
              IntStream.range(0, placement.hostCount())
                  .mapToObj(busyOn)
                  .filter(ranks -> ranks.length > 0)
                  .map(ranks -> pieceName(step, ranks[0]))
                  .toList();
          OutputFiles.create(folder.resolve(step + ".pvtu"), out -> piece.writeIndex(out, pieces));
          frames.add(new Frame(snapshot.clock().step(), snapshot.clock().time()));
          list();
        });
  }

  private static String name(long step) {
    return Text.format("%06d", step);
  }

  private static String pieceName(String step, int rank) {
    return step + "/" + name(rank) + ".vtu";
  }

  /**
   * StAX leaves line ends and tabs in attributes as they are, and a reader takes them for spaces.
   */
  private void list() throws IOException {
    String pieces =
        StringEscapeUtils.escapeXml10(String.valueOf(folder.getFileName()))
            .replace("\n", "&#10;")
            .replace("\r", "&#13;")
            .replace("\t", "&#9;");
    StringBuilder text = new StringBuilder("<?xml version=\"1.0\"?>\n" + mark);
    text.append("\n<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n");
    String entry = "<DataSet timestep=\"%s\" file=\"%s/%06d.pvtu\"/>\n";
    frames.forEach(frame -> text.append(Text.format(entry, frame.time(), pieces, frame.step())));
    OutputFiles.replace(series, text + "</Collection>\n</VTKFile>\n");
  }
}
