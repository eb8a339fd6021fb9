package rankine.io.plot;

import java.awt.Graphics2D;
import java.util.List;

/** Rows of panels under a heading. */
public record Sheet(String heading, List<List<Panel>> rows) implements Panel {
  /** The height above the first row. */
  public static final int HEADING = 44;

  private static int heightOf(List<Panel> row) {
    return row.stream().mapToInt(Panel::height).max().orElse(0);
  }

  @Override
  public int width() {
    return rows.stream().mapToInt(row -> row.stream().mapToInt(Panel::width).sum()).max().orElse(1);
  }

  @Override
  public int height() {
    return HEADING + rows.stream().mapToInt(Sheet::heightOf).sum();
  }

  @Override
  public void draw(Graphics2D graphics) {
    Style.text(graphics, heading, Style.HEADING, ColourMap.LEFT, HEADING - 12);
    int top = HEADING;
    for (List<Panel> row : rows) {
      int left = 0;
      for (Panel panel : row) {
        Graphics2D shifted = (Graphics2D) graphics.create();
        shifted.translate(left, top);
        panel.draw(shifted);
        shifted.dispose();
        left += panel.width();
      }
      top += heightOf(row);
    }
  }
}
