package rankine.io.plot;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.CategoryLabelPositions;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.renderer.category.StackedBarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.category.DefaultCategoryDataset;

/**
 * A bar for each label, made of named parts from the bottom up.
 *
 * @param parts a height for each bar; one that is not a finite number above 0 adds nothing
 */
public record StackedBars(
    String title,
    String across,
    String up,
    List<String> labels,
    SequencedMap<String, double[]> parts)
    implements Panel {
  /** The library tells bars and parts apart by key, and two bars may have one label. */
  private record Key(int place, String name) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      return Integer.compare(place, other.place);
    }

    @Override
    public String toString() {
      return Style.line(name);
    }
  }

  private double height(String part, int bar) {
    double height = Objects.requireNonNull(parts.get(part))[bar];
    return Double.isFinite(height) && height > 0 ? height : 0;
  }

  @Override
  public int width() {
    return 720;
  }

  @Override
  public int height() {
    return 440 + LegendRows.height(List.copyOf(parts.keySet()));
  }

  @Override
  public void draw(Graphics2D graphics) {
    List<String> names = List.copyOf(parts.keySet());
    double[] totals = new double[labels.size()];
    DefaultCategoryDataset dataset = new DefaultCategoryDataset();
    StackedBarRenderer renderer = new StackedBarRenderer();
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setMaximumBarWidth(0.15);
    for (int part = 0; part < parts.size(); part++) {
      renderer.setSeriesPaint(part, Style.colour(part));
      for (int bar = 0; bar < labels.size(); bar++) {
        double height = height(names.get(part), bar);
        totals[bar] += height;
        dataset.addValue(height, new Key(part, names.get(part)), new Key(bar, labels.get(bar)));
      }
    }
    double tallest = Arrays.stream(totals).max().orElse(0);
    CategoryAxis bars = Axis.linear(across).styled(new CategoryAxis());
    bars.setTickLabelInsets(RectangleInsets.ZERO_INSETS);
    if (labels.stream().anyMatch(label -> label.length() * labels.size() > 64)) {
      bars.setCategoryLabelPositions(CategoryLabelPositions.UP_45);
    }
    Range heights = new Range(0, tallest > 0 ? 1.05 * tallest : 1);
    CategoryPlot plot =
        new CategoryPlot(dataset, bars, Axis.linear(up).over(heights, 10), renderer);
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    plot.setRangeGridlinePaint(Style.GRID);
    plot.setRangeGridlineStroke(new BasicStroke());
    Style.chart(graphics, this, title, plot, names);
  }
}
