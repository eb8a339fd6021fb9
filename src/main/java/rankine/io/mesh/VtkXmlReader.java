package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import rankine.io.format.Unpacked;
import rankine.io.format.Xml;
import rankine.support.BadInputException;
import rankine.support.Text;

/** Reads a data set in VTK's XML formats: text, base64 or appended, plain or compressed. */
final class VtkXmlReader {
  /** A DataArray element; {@code text} is its content. */
  private record Array(Map<String, String> attributes, int line, String text) {}

  private final String file;
  private final byte[] content;

  /** The file with a character for each byte, so that offsets agree. */
  private final String text;

  /** The attributes of the VTKFile, Piece, CellData and AppendedData elements. */
  private final Map<String, String> settings = new HashMap<>();

  /** The arrays by parent element and name, as in "Cells/types". */
  private final Map<String, Array> arrays = new LinkedHashMap<>();

  private int pieces;
  private int axes;

  /** Where the appended data begins, or 0. */
  private final int appended;

  VtkXmlReader(String file, byte[] content) {
    this.file = file;
    this.content = content;
    text = new String(content, StandardCharsets.ISO_8859_1);
    int element = text.indexOf("<AppendedData");
    appended = element < 0 ? 0 : text.indexOf('_', element) + 1;
  }

  private BadInputException error(int line, String complaint, Object... values) {
    return new BadInputException(file + ", line " + line + ": " + Text.message(complaint, values));
  }

  ParsedMesh read() {
    // Raw appended data is not XML, so the parser sees only what comes before it.
    int start = text.indexOf('<');
    String xml =
        appended == 0
            ? text.substring(start)
            : text.substring(start, appended) + "</AppendedData></VTKFile>";

    try {
      collect(Xml.reader(new StringReader(xml)));
    } catch (XMLStreamException e) {
      throw error(
          e.getLocation() == null ? 1 : e.getLocation().getLineNumber(),
          "the XML is damaged or truncated. Copy or export the file again.");
    }
    String kind = settings.getOrDefault("type", "");
    boolean unstructured = kind.equals("UnstructuredGrid");
    VtkCells cells =
        new VtkCells(file, unstructured ? "VTU" : "VTK XML " + kind, kind, false, this::find);
    if (unstructured || kind.equals("PolyData")) {
      checkCount("NumberOfPoints", cells.grid.points().length, 3);
    }
    if (unstructured) {
      checkCount("NumberOfCells", cells.grid.ends().length, 1);
    }
    return cells.toMesh();
  }

  private Optional<double[]> find(String key) {
    String degrees = settings.getOrDefault("HigherOrderDegrees", "HigherOrderDegrees");
    return Optional.ofNullable(
            arrays.get(key.equals(VtkArrays.DEGREES) ? "CellData/" + degrees : key))
        .map(this::values);
  }

  private void checkCount(String setting, int values, int each) {
    String declared = settings.getOrDefault(setting, "").strip();
    if (values % each != 0 || !declared.equals(Integer.toString(values / each))) {
      throw new BadInputException(
          "%s: %s is '%s', but the file holds %d. It is truncated, or the count is wrong.",
          file, setting, Tokens.shown(declared), values / each);
    }
  }

  private void collect(XMLStreamReader xml) throws XMLStreamException {
    String parent = "";
    while (xml.hasNext()) {
      if (xml.next() != XMLStreamConstants.START_ELEMENT) {
        continue;
      }
      int line = xml.getLocation().getLineNumber();
      Map<String, String> attributes = Xml.attributes(xml);
      if (xml.getLocalName().equals("DataArray")) {
        String name =
            switch (parent) {
              case "Points" -> "";
              case "Coordinates" -> Integer.toString(axes++);
              default -> attributes.getOrDefault("Name", "");
            };
        arrays.put(parent + "/" + name, new Array(attributes, line, leadingText(xml)));
      } else if (!xml.getLocalName().matches("InformationKey|Value|Array")) {
        parent = xml.getLocalName();
        open(parent, attributes, line);
      }
    }
  }

  private void open(String element, Map<String, String> attributes, int line) {
    if (element.equals("Piece") && ++pieces > 1) {
      throw error(
          line,
          "a grid in several pieces is not supported. Merge them (in ParaView, with Clean to Grid).");
    }
    if (element.matches("VTKFile|Piece|CellData|AppendedData")) {
      settings.putAll(attributes);
    }
    if (element.matches("Piece|ImageData")) {
      // Extent, Origin, Spacing and Direction are lists of numbers.
      attributes.forEach(
          (name, value) -> arrays.put(element + "/" + name, new Array(Map.of(), line, value)));
    }
    if (!VtkGrid.KINDS.contains(settings.getOrDefault("type", ""))) {
      throw error(
          line,
          "XML of type '%s' is not supported. Save the mesh as one VTK unstructured grid (.vtu), in ParaView after Merge Blocks.",
          Tokens.shown(settings.getOrDefault("type", element)));
    }
  }

  /** An array's values come before any elements inside it. */
  private static String leadingText(XMLStreamReader xml) throws XMLStreamException {
    StringBuilder values = new StringBuilder();
    while (xml.next() != XMLStreamConstants.START_ELEMENT && !xml.isEndElement()) {
      if (xml.isCharacters()) {
        values.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
      }
    }
    return values.toString();
  }

  private double[] values(Array array) {
    String format = array.attributes().getOrDefault("format", "ascii");
    if (format.equals("ascii")) {
      // Blank lines in front make the words' line numbers the file's.
      Tokens words =
          new Tokens(
              file,
              ("\n".repeat(array.line() - 1) + array.text()).getBytes(StandardCharsets.ISO_8859_1));
      DoubleArrayList values = new DoubleArrayList();
      while (words.hasNext()) {
        values.add(words.nextDouble("a number"));
      }
      return values.toArray();
    }
    try {
      ByteBuffer stored =
          format.equals("appended")
              ? appendedData(array)
              : ByteBuffer.wrap(VtkXmlBlocks.base64(array.text()));
      return number(array, array.attributes().getOrDefault("type", ""))
          .readAll(blocks(array).decode(stored));
    } catch (IOException e) {
      throw error(array.line(), "this array cannot be read: " + Unpacked.complaint(e));
    }
  }

  private VtkNumber number(Array array, String type) {
    return VtkNumber.named(type)
        .orElseThrow(() -> error(array.line(), VtkNumber.unsupported(type)));
  }

  private VtkXmlBlocks blocks(Array array) {
    String compressor = settings.getOrDefault("compressor", "");
    if (!VtkXmlBlocks.decodes(compressor)) {
      throw error(
          array.line(),
          Tokens.shown(compressor)
              + " is not supported. Save the file with ZLib, LZ4, LZMA or no compression.");
    }
    return new VtkXmlBlocks(
        number(array, settings.getOrDefault("header_type", "UInt32")),
        "BigEndian".equals(settings.get("byte_order"))
            ? ByteOrder.BIG_ENDIAN
            : ByteOrder.LITTLE_ENDIAN,
        compressor);
  }

  /** Where in the file an appended array begins; -1 if it gives no offset. */
  private long start(Array array) {
    String offset = array.attributes().getOrDefault("offset", "").strip();
    return offset.matches("\\d{1,15}") ? appended + Long.parseLong(offset) : -1;
  }

  private ByteBuffer appendedData(Array array) throws IOException {
    long start = start(array);
    int last = text.lastIndexOf("</AppendedData");
    if (appended == 0 || start < 0 || start > last) {
      throw new IOException("the appended data is truncated, or the offset is wrong");
    }
    if ("raw".equals(settings.get("encoding"))) {
      return ByteBuffer.wrap(content, (int) start, last - (int) start);
    }
    long end =
        arrays.values().stream()
            .mapToLong(this::start)
            .filter(next -> next > start)
            .reduce(last, Math::min);
    return ByteBuffer.wrap(VtkXmlBlocks.base64(text.substring((int) start, (int) end)));
  }
}
