package rankine.io.picture;

import java.util.Map;
import rankine.io.picture.Palette.Ink;

/** A rectangle of a canvas that shows two ranges. */
record Axes(Canvas canvas, int left, int top, int width, int height, Range xs, Range ys) {
  static final double TEXT = 10;

  double x(double value) {
    return left + (width - 1) * xs.share(value);
  }

  double y(double value) {
    return top + (height - 1) * (1 - ys.share(value));
  }

  private Map<Double, String> xTicks() {
    return xs.ticks(width / 70 + 1);
  }

  private Map<Double, String> yTicks() {
    return ys.ticks(height / 50 + 1);
  }

  /** Draws the title, the ticks and their numbers. */
  void label(String title) {
    canvas.text(title, left, top - 16, 12, Canvas.LEFT);
    int bottom = top + height;
    xTicks()
        .forEach(
            (value, label) -> {
              double x = Math.rint(x(value));
              canvas.line(x, bottom, x, bottom + 4, 1, Ink.DARK);
              canvas.text(label, x, bottom + 15, TEXT, Canvas.CENTRE);
            });
    yTicks()
        .forEach(
            (value, label) -> {
              double y = Math.rint(y(value));
              canvas.line(left - 5, y, left - 1, y, 1, Ink.DARK);
              canvas.text(label, left - 10, y, TEXT, Canvas.RIGHT);
            });
  }

  void grid() {
    xTicks()
        .keySet()
        .forEach(
            value ->
                canvas.line(
                    Math.rint(x(value)), top, Math.rint(x(value)), top + height, 1, Ink.PALE));
    yTicks()
        .keySet()
        .forEach(
            value ->
                canvas.line(
                    left, Math.rint(y(value)), left + width, Math.rint(y(value)), 1, Ink.PALE));
    canvas.line(left - 1, top, left - 1, top + height, 1, Ink.DARK);
    canvas.line(left - 1, top + height, left + width, top + height, 1, Ink.DARK);
  }
}
