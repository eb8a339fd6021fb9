package rankine.io.plot;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.block.ColumnArrangement;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.title.LegendTitle;
import org.jfree.chart.ui.HorizontalAlignment;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;

/** The look that all plots share. {@link Headless#prepare} must come before any use. */
final class Style {
  static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
  static final Font TITLE = TEXT.deriveFont(16f);
  static final Font HEADING = TEXT.deriveFont(20f);
  static final int WHITE = 0xffffff;
  static final Color INK = new Color(0x202020);
  static final Color GRID = new Color(0xdcdcdc);

  /** Okabe and Ito's, which stay distinct under colour blindness. */
  private static final int[] COLOURS = {
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0xf0e442
  };

  private Style() {}

  /** Later rounds of the colours are paler. */
  static Color colour(int series) {
    int plain = COLOURS[series % COLOURS.length];
    int round = series / COLOURS.length % 3;
    return new Color(mix(plain, WHITE, 0.35 * round));
  }

  /** Between two RGB colours. */
  static int mix(int from, int to, double share) {
    int mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      double part = ((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share;
      mixed |= (int) Math.round(part) << shift;
    }
    return mixed;
  }

  /** A user's text on one line, without the characters that XML cannot hold. */
  static String line(String text) {
    return text.replaceAll("[\\p{Cntrl}\\p{Cs}\\x{FFFE}\\x{FFFF}]", " ");
  }

  static void paint(Panel panel, Graphics2D graphics) {
    graphics.setColor(Color.WHITE);
    graphics.fillRect(0, 0, panel.width(), panel.height());
    graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    graphics.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    graphics.setRenderingHint(
        RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    panel.draw(graphics);
  }

  static void text(Graphics2D graphics, String text, Font font, int left, int baseline) {
    graphics.setFont(font);
    graphics.setColor(INK);
    graphics.drawString(line(text), left, baseline);
  }

  /** Fills a panel with a plot, its title, and a legend if any series has a name. */
  static void chart(Graphics2D graphics, Panel panel, String title, Plot plot, List<String> names) {
    plot.setBackgroundPaint(Color.WHITE);
    plot.setOutlineVisible(false);
    plot.setInsets(new RectangleInsets(10, 8, 4, 30));
    JFreeChart chart = new JFreeChart(line(title), TITLE, plot, /* createLegend= */ false);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setRenderingHints(graphics.getRenderingHints());
    chart.getTitle().setPaint(INK);
    chart.getTitle().setPadding(8, 0, 0, 0);
    if (!names.isEmpty()) {
      LegendTitle legend =
          LegendRows.isColumn(names)
              ? new LegendTitle(plot, new ColumnArrangement(), new ColumnArrangement())
              : new LegendTitle(plot);
      legend.setPosition(RectangleEdge.BOTTOM);
      legend.setHorizontalAlignment(HorizontalAlignment.LEFT);
      legend.setMargin(0, 56, 6, 0);
      legend.setItemFont(TEXT);
      legend.setItemPaint(INK);
      legend.setItemLabelPadding(new RectangleInsets(2, 4, 2, 24));
      chart.addLegend(legend);
    }
    chart.draw(graphics, new Rectangle2D.Double(0, 0, panel.width(), panel.height()));
  }
}
