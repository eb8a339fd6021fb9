package rankine.io.plot;

import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import rankine.io.OutputFiles;
import rankine.support.RunFailedException;

/** A plot of a known size in pixels. It touches Java's graphics only when it is drawn. */
public interface Panel {

  int width();

  int height();

  /** Draws from the origin, on white. */
  void draw(Graphics2D graphics);

  /** Replaces the file with a PNG of the panel. */
  default void write(Path file) throws IOException {
    OutputFiles.replace(file, this::png);
  }

  /** The panel as SVG. Its text stays text, in the viewer's sans-serif font. */
  default String svg() {
    StringWriter text = new StringWriter();
    try {
      Headless.prepare();
      SvgSheet.write(this, text);
    } catch (IOException e) {
      throw new RunFailedException(OutputFiles.reason(e), e);
    }
    return text.toString();
  }

  private void png(OutputStream file) throws IOException {
    Headless.prepare();
    BufferedImage image = new BufferedImage(width(), height(), BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D graphics = image.createGraphics();
    Style.paint(this, graphics);
    graphics.dispose();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
      ImageIO.write(image, "png", out);
    }
  }
}
