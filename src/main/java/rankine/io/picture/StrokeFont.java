package rankine.io.picture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import rankine.support.Text;

/** Letters as pen strokes, so that pictures need no font on the machine. font.txt holds them. */
final class StrokeFont {
  /** Of a digit, in the font's units. */
  static final double HEIGHT = 10;

  private static final double GAP = 2.6;
  private static final int ARC_PIECES = 16;
  private static final Map<Character, Glyph> GLYPHS =
      Text.resource(StrokeFont.class, "font.txt")
          .lines()
          .filter(line -> !line.startsWith("#"))
          .collect(Collectors.toMap(line -> line.charAt(0), line -> parse(line.substring(1))));

  private static final Glyph SPACE = new Glyph(2, List.of());

  private record Glyph(double width, List<double[]> strokes) {}

  private StrokeFont() {}

  private static Glyph parse(String text) {
    List<double[]> strokes =
        Arrays.stream(text.split("\\|", -1))
            .map(
                stroke -> Text.words(stroke).stream().flatMapToDouble(StrokeFont::points).toArray())
            .toList();
    double width =
        strokes.stream()
            .flatMapToDouble(xy -> IntStream.range(0, xy.length / 2).mapToDouble(i -> xy[2 * i]))
            .max()
            .orElse(0);
    return new Glyph(width, strokes);
  }

  private static DoubleStream points(String word) {
    double[] n = Arrays.stream(word.split(",", -1)).mapToDouble(Double::parseDouble).toArray();
    return n.length == 2
        ? Arrays.stream(n)
        : IntStream.rangeClosed(0, ARC_PIECES)
            .mapToDouble(i -> Math.toRadians(n[4] + (n[5] - n[4]) * i / ARC_PIECES))
            .flatMap(
                angle ->
                    DoubleStream.of(n[0] + n[2] * Math.cos(angle), n[1] + n[3] * Math.sin(angle)));
  }

  private static Glyph glyph(char letter) {
    return Character.isWhitespace(letter)
        ? SPACE
        : Objects.requireNonNull(GLYPHS.getOrDefault(letter, GLYPHS.get('?')));
  }

  static double width(String text) {
    return text.chars().mapToDouble(letter -> glyph((char) letter).width() + GAP).sum() - GAP;
  }

  /** Each stroke as x and y in turn, from the left end of the baseline, y running up. */
  static List<double[]> strokes(String text) {
    List<double[]> strokes = new ArrayList<>();
    double left = 0;
    for (int at = 0; at < text.length(); at++) {
      Glyph glyph = glyph(text.charAt(at));
      for (double[] stroke : glyph.strokes()) {
        double[] moved = stroke.clone();
        for (int i = 0; i < moved.length; i += 2) {
          moved[i] += left;
        }
        strokes.add(moved);
      }
      left += glyph.width() + GAP;
    }
    return strokes;
  }
}
