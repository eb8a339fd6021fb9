package rankine.io.output;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import rankine.io.OutputFiles;
import rankine.support.Notices;
import rankine.support.Text;

/** Sends each field to its own window of a GLVis server. The run goes on if there is none. */
public final class GlvisStream implements Consumer<Snapshot> {
  private static final int CONNECT_MILLIS = 3000;
  private static final int WINDOW = 400;

  private final String host;
  private final int port;
  private final Notices notices;
  private final List<Socket> windows = new ArrayList<>();
  private boolean lost;

  public GlvisStream(String host, int port, Notices notices) {
    this.host = host;
    this.port = port;
    this.notices = notices;
  }

  @Override
  public void accept(Snapshot snapshot) {
    if (lost) {
      return;
    }

    MfemPiece piece = new MfemPiece(ZoneRecords.gathered(snapshot, "-vis"));
    // A single material is not worth a window.
    boolean several = snapshot.materials().all().size() > 1;
    List<MfemField> shown =
        piece.shown().stream()
            .filter(field -> several || !field.suffix().equals(MfemField.MATERIAL))
            .toList();
    OutputFiles.attemptOnFirst(
            snapshot.comm(),
            () -> {
              for (int window = 0; window < shown.size(); window++) {
                send(piece, shown.get(window), window, snapshot.spaces().dimension());
              }
            })
        .ifPresent(
            complaint -> {
              lost = true;
              close();
              notices.warn(
                  "GLVis does not answer at %s:%d (%s), so the run goes on without it. Start glvis first, or set --vis-host and --vis-port.",
                  host, port, complaint);
            });
  }

  private void send(MfemPiece piece, MfemField field, int window, int dimension)
      throws IOException {
    boolean first = window == windows.size();
    if (first) {
      windows.add(new Socket());
      windows.getLast().connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
    }
    Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                windows.get(window).getOutputStream(), StandardCharsets.US_ASCII));
    out.write("solution\n");
    piece.writeMesh(out);
    piece.writeField(out, field);
    if (first) {
      out.write(
          Text.format(
              "window_title '%s'\nwindow_geometry %d %d %d %d\n",
              field.title(),
              window % 3 * (WINDOW + 10),
              window / 3 * (WINDOW + 40),
              WINDOW,
              WINDOW));
      // The mesh and a colour bar; below 3D, seen from above without perspective or light.
      out.write(dimension == 3 ? "keys mc\n" : "keys mcRjl\n");
    }
    out.flush();
  }

  public void close() {
    for (Socket window : windows) {
      try {
        window.close();
      } catch (IOException e) {
        notices.warn("a connection to GLVis did not close (" + e.getMessage() + ").");
      }
    }
    windows.clear();
  }
}
