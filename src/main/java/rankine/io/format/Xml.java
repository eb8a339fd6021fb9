package rankine.io.format;

import java.io.Reader;
import java.util.HashMap;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads XML through StAX, with no DTD and so no entities from outside the file. */
public final class Xml {
  private Xml() {}

  public static XMLStreamReader reader(Reader text) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    return factory.createXMLStreamReader(text);
  }

  /** The attributes of the element that has just begun. */
  public static Map<String, String> attributes(XMLStreamReader xml) {
    Map<String, String> attributes = new HashMap<>();
    for (int k = 0; k < xml.getAttributeCount(); k++) {
      attributes.put(xml.getAttributeLocalName(k), xml.getAttributeValue(k));
    }
    return attributes;
  }
}
