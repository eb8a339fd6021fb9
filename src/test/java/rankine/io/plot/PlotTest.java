package rankine.io.plot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import rankine.support.Text;

class PlotTest {
  private static List<String> texts(Panel panel) throws Exception {
    NodeList texts =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(panel.svg())))
            .getElementsByTagName("text");
    return IntStream.range(0, texts.getLength())
        .mapToObj(k -> texts.item(k).getTextContent())
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "false, 0, 1, 0 0.2 0.4 0.6 0.8 1",
    "false, -0.3, 0.2, -0.3 -0.2 -0.1 0 0.1 0.2",
    "false, -5e4, 1.1e6, 0 2e5 4e5 6e5 8e5 1e6",
    "false, 0, 2.2e-25, 0 5e-26 1e-25 1.5e-25 2e-25",
    "false, 99325, 99330, 99325 99326 99327 99328 99329 99330",
    "true, 1, 16, 1 2 4 8 16",
    "true, 2e-12, 1e-9, 1e-12 1e-11 1e-10 1e-9"
  })
  void anAxisHasRoundLabelsInAnyUnitsAndLocale(boolean log, double low, double high, String labels)
      throws Exception {
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      LinePlot plot = new LinePlot("", new Axis("", log), Axis.linear("y")).sized(400, 200);
      List<String> texts = texts(plot.line("", new double[] {low, high}, new double[] {70, 80}));
      assertEquals(Text.words(labels), texts.subList(0, texts.indexOf("70")), texts.toString());
    } finally {
      Locale.setDefault(usual);
    }
  }

  @Test
  void aShortAxisHasTwoTicks() {
    for (double high = 14.1; high < 200; high *= 1.03) {
      double step = Axis.linear("").over(new Range(14, high), 2).getTickUnit().getSize();
      assertTrue(Math.floor(high / step) > Math.ceil(14 / step), "up to " + high);
    }
  }

  @Test
  void namesStayTextAndMissingValuesLeaveGaps() throws Exception {
    double[] xs = {0, 1, 2, 3};
    LinePlot plot =
        new LinePlot("<b>&", Axis.log("x"), Axis.log("y"))
            .points("a\u0001\n]]>", xs, new double[] {1, Double.NaN, -1, 4})
            .guide(xs, xs)
            .line("none", new double[0], new double[0]);
    assertTrue(texts(plot).containsAll(List.of("<b>&", "a  ]]>", "none")), texts(plot).toString());
    assertFalse(plot.svg().matches("(?s).*(NaN|Infinity|DOCTYPE).*"));
    assertTrue(texts(new LinePlot("empty", Axis.log(""), Axis.linear(""))).contains("empty"));
  }

  @Test
  void aBarsPartsHaveTheirShares(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("bars.png");
    SequencedMap<String, double[]> parts = new LinkedHashMap<>();
    parts.put("solve", new double[] {4, 2});
    parts.put("forces", new double[] {2, Double.NaN});
    new StackedBars("Time", "Ranks", "Seconds", List.of("1", "1"), parts).write(file);
    BufferedImage image = ImageIO.read(file.toFile());
    int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, 720);
    double first = (double) Arrays.stream(pixels).filter(rgb -> rgb == 0xff0072b2).count();
    assertEquals(3, first / Arrays.stream(pixels).filter(rgb -> rgb == 0xffd55e00).count(), 0.1);
  }
}
