package rankine.io.picture;

import java.nio.ByteBuffer;

/** The 256 colours of a picture. A palette makes the file a third of the size. */
final class Palette {
  static final int WHITE = 0;

  /** Mesh lines cover none, half or all of a pixel. */
  static final int SHADES = 3;

  private static final int TINTS = 10;
  private static final int LEVELS = 72;
  private static final int FIRST_LEVEL = 256 - LEVELS * SHADES;

  /** Samples of viridis, by van der Walt and Smith (CC0), whose lightness rises evenly. */
  private static final int[] STOPS = {
    0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725
  };

  /** The colours of lines and text. */
  enum Ink {
    DARK(0x202020, 0),
    BLUE(0x3b75c4, 1),
    RED(0xd6452b, 2),
    PALE(0xdcdcdc, 3);

    private final int rgb;
    private final int first;

    Ink(int rgb, int place) {
      this.rgb = rgb;
      first = place * TINTS;
    }

    /** The colour of a pixel after this ink covers a share of it. */
    int over(int below, double coverage) {
      int tint = (int) Math.round(Math.clamp(coverage, 0, 1) * (TINTS - 1));
      if (below >= first && below < first + TINTS) {
        return Math.max(below, first + tint);
      }
      return tint > 0 && (below == WHITE || 2 * tint > TINTS) ? first + tint : below;
    }
  }

  private Palette() {}

  /** The colour of a value from 0 to 1. */
  static int level(double value, int shade) {
    return FIRST_LEVEL + shade * LEVELS + Math.clamp((long) (value * LEVELS), 0, LEVELS - 1);
  }

  /** Red, green and blue of each colour. */
  static byte[] bytes() {
    int[] colours = new int[256];
    for (Ink ink : Ink.values()) {
      for (int tint = 0; tint < TINTS; tint++) {
        colours[ink.first + tint] = mix(0xffffff, ink.rgb, tint / (TINTS - 1.0));
      }
    }
    for (int i = 0; i < LEVELS * SHADES; i++) {
      double place = (i % LEVELS + 0.5) / LEVELS * (STOPS.length - 1);
      int plain = mix(STOPS[(int) place], STOPS[(int) place + 1], place % 1);
      int shade = i / LEVELS;
      colours[FIRST_LEVEL + i] = mix(plain, 0xffffff, 0.2 * shade);
    }
    ByteBuffer bytes = ByteBuffer.allocate(3 * colours.length);
    for (int colour : colours) {
      bytes.put((byte) (colour >> 16)).putShort((short) colour);
    }
    return bytes.array();
  }

  private static int mix(int from, int to, double share) {
    int mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      mixed |=
          (int) Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share)
              << shift;
    }
    return mixed;
  }
}
