package rankine.io.plot;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.axis.TickType;
import org.jfree.chart.axis.ValueTick;
import org.jfree.chart.ui.RectangleEdge;

/** A logarithmic axis with plain labels. The library's own become outlines in SVG, not text. */
final class PlainLogAxis extends LogAxis {
  private static final long serialVersionUID = 1L;

  @Override
  public List<NumberTick> refreshTicks(
      Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
    List<NumberTick> ticks = new ArrayList<>();
    for (Object found : super.refreshTicks(graphics, state, area, edge)) {
      if (found instanceof ValueTick tick && TickType.MAJOR.equals(tick.getTickType())) {
        String label = getNumberFormatOverride().format(tick.getValue());
        ticks.add(
            new NumberTick(
                tick.getValue(), label, tick.getTextAnchor(), tick.getRotationAnchor(), 0));
      }
    }
    return ticks;
  }
}
