package rankine.io.plot;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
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
 * <pre>{@code
 * new StackedBars("Where the time goes", "Ranks", "Seconds", List.of("1", "2"))
 *     .part("solve", 8, 4.5).part("forces", 2, 1).write(folder.resolve("time.svg"));
 * }</pre>
 */
public final class StackedBars implements Panel {
  /** The library tells bars and parts apart by key, and two may have one name. */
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

  private final String title;
  private final Axis across;
  private final Axis up;
  private final List<String> labels;
  private final List<String> names = new ArrayList<>();
  private final List<double[]> parts = new ArrayList<>();

  public StackedBars(String title, String acrossName, String upName, List<String> labels) {
    this.title = title;
    this.labels = List.copyOf(labels);
    across = Axis.linear(acrossName);
    up = Axis.linear(upName);
  }

  /** Adds a part to each bar. A height that is not a finite number above 0 adds nothing. */
  public StackedBars part(String name, double... heights) {
    if (heights.length != labels.size()) {
      throw new IllegalArgumentException("the part '" + name + "' needs a height for each bar");
    }
    names.add(name);
    parts.add(Arrays.stream(heights).map(h -> Double.isFinite(h) && h > 0 ? h : 0).toArray());
    return this;
  }

  @Override
  public int width() {
    return 720;
  }

  @Override
  public int height() {
    return 440 + LegendRows.height(names);
  }

  @Override
  public void draw(Graphics2D graphics) {
    DefaultCategoryDataset dataset = new DefaultCategoryDataset();
    StackedBarRenderer renderer = new StackedBarRenderer();
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setMaximumBarWidth(0.15);
    for (int part = 0; part < parts.size(); part++) {
      renderer.setSeriesPaint(part, Style.colour(part));
      for (int bar = 0; bar < labels.size(); bar++) {
        dataset.addValue(
            parts.get(part)[bar], new Key(part, names.get(part)), new Key(bar, labels.get(bar)));
      }
    }
    double tallest =
        IntStream.range(0, labels.size())
            .mapToDouble(bar -> parts.stream().mapToDouble(part -> part[bar]).sum())
            .max()
            .orElse(0);
    CategoryAxis bars = across.styled(new CategoryAxis());
    bars.setTickLabelInsets(RectangleInsets.ZERO_INSETS);
    if (labels.stream().anyMatch(label -> label.length() * labels.size() > 64)) {
      bars.setCategoryLabelPositions(CategoryLabelPositions.UP_45);
    }
    CategoryPlot plot =
        new CategoryPlot(
            dataset, bars, up.over(new Range(0, tallest > 0 ? 1.05 * tallest : 1), 10), renderer);
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    plot.setRangeGridlinePaint(Style.GRID);
    plot.setRangeGridlineStroke(new BasicStroke());
    Style.chart(graphics, this, title, plot, names);
  }
}
