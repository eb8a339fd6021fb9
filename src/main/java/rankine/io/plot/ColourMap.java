package rankine.io.plot;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleInsets;

/**
 * Values on a grid of pixels as colours, with axes and a colour bar.
 *
 * @param values row by row, from the top; one that is not finite leaves its pixel white
 * @param paleness by pixel, the share of white in its colour, which shows lines over the field
 */
public record ColourMap(
    String title, Range xs, Range ys, int columns, double[] values, IntToDoubleFunction paleness)
    implements Panel {
  /** The place of the first pixel. */
  public static final int LEFT = 70;

  public static final int TOP = 36;

  private static final int BELOW = 34;
  private static final int BAR = 14;
  private static final int BAR_AND_LABELS = 90;

  /** The least room for a title, and for a colour bar. */
  private static final int LEAST = 120;

  /** More would not show, and would make a larger file. */
  private static final int LEVELS = 128;

  /** Samples of viridis, by van der Walt and Smith (CC0), whose lightness rises evenly. */
  private static final int[] STOPS = {
    0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725
  };

  /** The colour, as RGB, of a share from 0 to 1 of the span of values. */
  public static int rgb(double share, double paleness) {
    double level = Math.clamp((long) (share * LEVELS), 0, LEVELS - 1) + 0.5;
    double place = level / LEVELS * (STOPS.length - 1);
    int plain = Style.mix(STOPS[(int) place], STOPS[(int) place + 1], place % 1);
    return paleness == 0 ? plain : Style.mix(plain, Style.WHITE, paleness);
  }

  private int rows() {
    return values.length / columns;
  }

  @Override
  public int width() {
    return LEFT + Math.max(columns, LEAST) + BAR_AND_LABELS;
  }

  @Override
  public int height() {
    return TOP + Math.max(rows(), LEAST) + BELOW;
  }

  @Override
  public void draw(Graphics2D graphics) {
    Range span = Range.of(Arrays.stream(values));
    int[] pixels = new int[values.length];
    Arrays.setAll(
        pixels,
        k ->
            Double.isFinite(values[k])
                ? rgb(span.share(values[k]), paleness.applyAsDouble(k))
                : Style.WHITE);
    Axis bare = Axis.linear("");
    XYPlot field =
        new XYPlot(null, bare.over(xs, 1 + columns / 70), bare.over(ys, 1 + rows() / 50), null);
    show(graphics, field, LEFT, columns, pixels);

    int[] scale = new int[BAR * Math.max(rows(), LEAST)];
    Arrays.setAll(scale, k -> rgb(1 - (k - k % BAR + BAR / 2.0) / scale.length, 0));
    XYPlot bar = new XYPlot(null, null, bare.over(span, 1 + Math.max(rows(), LEAST) / 45), null);
    bar.setRangeAxisLocation(AxisLocation.TOP_OR_RIGHT);
    show(graphics, bar, LEFT + columns + 12, BAR, scale);
    Style.text(graphics, title, Style.TITLE, LEFT, TOP - 12);
  }

  /** Draws pixels one to one, with a plot's axes round them. */
  private static void show(Graphics2D graphics, XYPlot plot, int left, int width, int[] pixels) {
    int height = pixels.length / width;
    // With no room set aside for them, the axes lie outside the area.
    plot.setFixedDomainAxisSpace(new AxisSpace());
    plot.setFixedRangeAxisSpace(new AxisSpace());
    plot.setInsets(RectangleInsets.ZERO_INSETS);
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    plot.setBackgroundPaint(Color.WHITE);
    plot.setOutlineVisible(false);
    plot.draw(graphics, new Rectangle2D.Double(left, TOP, width, height), null, null, null);
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    image.getRaster().setDataElements(0, 0, width, height, pixels);
    graphics.drawImage(image, left, TOP, null);
  }
}
