package rankine.io.plot;

import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import rankine.io.OutputFiles;

/**
 * Readies Java's graphics for a node with no display, no fonts and no fontconfig. Java draws no
 * text without a configuration of fonts, so it is given one that names only the Roboto of our class
 * path; a picture is then the same everywhere. Both must be files, and last until the JVM ends.
 */
public final class Headless {
  private static final String FONT = "/com/formdev/flatlaf/fonts/roboto/Roboto-Regular.ttf";
  private static final String CONFIGURATION = "sun.awt.fontconfig";

  private static boolean ready;

  private Headless() {}

  /**
   * Does its work once, and leaves alone the properties that a host program has set.
   *
   * @throws IOException whose message has the cause and the remedy
   */
  public static synchronized void prepare() throws IOException {
    if (ready) {
      return;
    }
    try {
      System.getProperties().putIfAbsent("java.awt.headless", "true");
      if (System.getProperty(CONFIGURATION) == null) {
        System.setProperty(CONFIGURATION, configuration().toString());
      }
      Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 1);
      font.getStringBounds("0", new FontRenderContext(null, true, true));
    } catch (IOException e) {
      throw new IOException(
          "a plot needs its font in a temporary file, which cannot be written ("
              + OutputFiles.reason(e)
              + "). Name a writable folder, as in RANKINE_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER.",
          e);
    } catch (LinkageError e) {
      throw new IOException(
          "this Java cannot draw plots ("
              + e.getMessage()
              + "). Set JAVA_HOME to a whole JDK 25, or run the archive from 'make dist'.",
          e);
    }
    ready = true;
  }

  private static Path configuration() throws IOException {
    Path font = temporary(".ttf");
    try (InputStream bytes = Headless.class.getResourceAsStream(FONT)) {
      Files.write(font, Objects.requireNonNull(bytes, FONT).readAllBytes());
    }
    Properties settings = new Properties();
    settings.setProperty("version", "1");
    settings.setProperty("sequence.allfonts", "default");
    settings.setProperty("allfonts.default", font.toString());
    settings.setProperty("filename." + font, font.toString());
    Path file = temporary(".properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    return file;
  }

  private static Path temporary(String suffix) throws IOException {
    Path file = Files.createTempFile("rankine-font", suffix).toAbsolutePath();
    file.toFile().deleteOnExit();
    return file;
  }
}
