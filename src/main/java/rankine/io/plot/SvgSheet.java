package rankine.io.plot;

import java.awt.Dimension;
import java.io.IOException;
import java.io.Writer;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.batik.svggen.SVGGraphics2D;
import org.w3c.dom.Element;

/** Records a panel's drawing as SVG, with Batik. */
final class SvgSheet {
  private SvgSheet() {}

  static void write(Panel panel, Writer out) throws IOException {
    try {
      SVGGraphics2D graphics =
          new SVGGraphics2D(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
      graphics.getGeneratorContext().setPrecision(2);
      graphics.setSVGCanvasSize(new Dimension(panel.width(), panel.height()));
      Style.paint(panel, graphics);
      Element root = graphics.getRoot();
      root.setAttribute("viewBox", "0 0 " + panel.width() + " " + panel.height());
      // Batik's own writer names a DTD on the web, which some XML parsers then fetch.
      Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
      writer.setOutputProperty(OutputKeys.INDENT, "yes");
      writer.transform(new DOMSource(root), new StreamResult(out));
    } catch (ParserConfigurationException | TransformerException e) {
      throw new IOException(e);
    }
  }
}
