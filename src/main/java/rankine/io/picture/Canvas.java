package rankine.io.picture;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;
import rankine.io.picture.Palette.Ink;

/** Pixels in the {@link Palette}'s colours, y running down. The packaged runtime has no AWT. */
final class Canvas {
  static final double LEFT = 0;
  static final double CENTRE = 0.5;
  static final double RIGHT = 1;

  private final int width;
  private final int height;
  private final byte[] pixels;

  Canvas(int width, int height) {
    this.width = width;
    this.height = height;
    pixels = new byte[width * height];
  }

  void set(int x, int y, int colour) {
    pixels[y * width + x] = (byte) colour;
  }

  /** A smooth line with round ends. */
  void line(double x0, double y0, double x1, double y1, double thickness, Ink ink) {
    double dx = x1 - x0;
    double dy = y1 - y0;
    int right = (int) Math.min(width - 1, Math.max(x0, x1) + thickness);
    int bottom = (int) Math.min(height - 1, Math.max(y0, y1) + thickness);
    for (int y = (int) Math.max(0, Math.min(y0, y1) - thickness); y <= bottom; y++) {
      for (int x = (int) Math.max(0, Math.min(x0, x1) - thickness); x <= right; x++) {
        double along =
            Math.clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-12), 0, 1);
        double coverage =
            (thickness + 1) / 2 - Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
        if (coverage > 0) {
          set(x, y, ink.over(Byte.toUnsignedInt(pixels[y * width + x]), coverage));
        }
      }
    }
  }

  /**
   * Writes a line of text.
   *
   * @param y its middle
   * @param size the height of a digit
   * @param anchor the share of its width that lies left of x
   */
  void text(String text, double x, double y, double size, double anchor) {
    double scale = size / StrokeFont.HEIGHT;
    double left = Math.rint(x - anchor * scale * StrokeFont.width(text));
    double base = Math.rint(y + size / 2);
    for (double[] stroke : StrokeFont.strokes(text)) {
      for (int i = 2; i < stroke.length; i += 2) {
        line(
            left + scale * stroke[i - 2],
            base - scale * stroke[i - 1],
            left + scale * stroke[i],
            base - scale * stroke[i + 1],
            0.3 + size / 11,
            Ink.DARK);
      }
    }
  }

  byte[] png() throws IOException {
    ByteArrayOutputStream rows = new ByteArrayOutputStream();
    try (OutputStream packer = new DeflaterOutputStream(rows)) {
      for (int y = 0; y < height; y++) {
        packer.write(0); // No filter.
        packer.write(pixels, y * width, width);
      }
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes(HexFormat.of().parseHex("89504e470d0a1a0a"));
    // Eight bits a pixel, from a palette.
    chunk(
        file,
        "IHDR",
        ByteBuffer.allocate(13).putInt(width).putInt(height).put((byte) 8).put((byte) 3).array());
    chunk(file, "PLTE", Palette.bytes());
    chunk(file, "IDAT", rows.toByteArray());
    chunk(file, "IEND", new byte[0]);
    return file.toByteArray();
  }

  private static void chunk(ByteArrayOutputStream file, String type, byte[] data) {
    ByteBuffer chunk =
        ByteBuffer.allocate(data.length + 12)
            .putInt(data.length)
            .put(type.getBytes(StandardCharsets.US_ASCII))
            .put(data);
    CRC32 crc = new CRC32();
    crc.update(chunk.array(), 4, data.length + 4);
    file.writeBytes(chunk.putInt((int) crc.getValue()).array());
  }
}
