package rankine.io.format;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import rankine.comm.SingleProcess;
import rankine.support.Text;

/**
 * Writes a piece of an unstructured grid in VTK's XML format, with compressed arrays.
 *
 * <p>The file has version 1.0, the highest that meshio reads. Cells must therefore list their nodes
 * as {@link VtkTypes#written} does.
 */
public final class Vtu {
  /** The types of numbers, by VTK's names. */
  public enum Type {
    UInt8(1),
    Int32(4),
    Int64(8),
    Float64(8);

    final int bytes;

    Type(int bytes) {
      this.bytes = bytes;
    }
  }

  /** Gives an array's values in turn. Whole numbers must be below 2^53. */
  @FunctionalInterface
  public interface Values {
    void putInto(DoubleConsumer array);
  }

  private record Array(String group, String name, Type type, int components, Values values) {}

  private static final String ENCODING =
      " version 1.0 byte_order LittleEndian header_type UInt64 compressor vtkZLibDataCompressor";

  private static final List<String> GROUPS = List.of("PointData", "CellData", "Points", "Cells");

  private final long points;
  private final int cells;
  private final List<Array> arrays = new ArrayList<>();
  private VtuBlocks makers;

  /** How many arrays have been gathered. */
  private int gathered;

  /** Starts a grid whose points have three coordinates each. */
  public Vtu(
      long points,
      Values positions,
      int cells,
      Values connectivity,
      IntToLongFunction end,
      IntUnaryOperator type) {
    this.points = points;
    this.cells = cells;
    makers = new VtuBlocks(new SingleProcess(), new int[1], 0, cells);
    arrays.add(new Array("Points", "position", Type.Float64, 3, positions));
    arrays.add(new Array("Cells", "connectivity", Type.Int64, 1, connectivity));
    byCell("Cells", "offsets", Type.Int64, end);
    byCell("Cells", "types", Type.UInt8, type::applyAsInt);
  }

  /** Adds a field. The first scalar and the first vector are those that a viewer shows. */
  public void addPointData(String name, int components, Values values) {
    arrays.add(new Array("PointData", name, Type.Float64, components, values));
  }

  public void addCellData(String name, Type type, IntToLongFunction value) {
    byCell("CellData", name, type, value);
  }

  private void byCell(String group, String name, Type type, IntToLongFunction value) {
    arrays.add(
        new Array(
            group,
            name,
            type,
            1,
            array -> IntStream.range(0, cells).mapToLong(value).asDoubleStream().forEach(array)));
  }

  /**
   * Makes these cells a share of a piece. All cells must have equally many points, which are
   * numbered over the piece. The first rank writes it, and then each calls {@link #passOn}.
   */
  public void shareWith(VtuBlocks all) {
    makers = all;
  }

  /** Takes part in gathering the arrays that have not been written, also after a failure. */
  public void passOn() {
    while (gathered < arrays.size()) {
      var _ = gatherNext();
    }
  }

  private VtuBlocks.Packed gatherNext() {
    arrays.sort(Comparator.comparingInt(array -> GROUPS.indexOf(array.group())));
    Array array = arrays.get(gathered++);
    boolean byPoint = array.group().startsWith("Point") || array.name().equals("connectivity");
    long perCell = byPoint ? array.components() * points / Math.max(1, cells) : 1;
    return makers.gather(array.type(), perCell, array.values());
  }

  public void write(OutputStream out) throws IOException {
    document(out, "", List.of());
  }

  /** Writes the .pvtu file that joins pieces with these arrays. */
  public void writeIndex(OutputStream out, List<String> pieces) throws IOException {
    document(out, "P", pieces);
  }

  /** An index has the same elements with the prefix P, but no cells and no values. */
  private void document(OutputStream out, String prefix, List<String> pieces) throws IOException {
    String type = prefix + "UnstructuredGrid";
    try {
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
      xml.writeStartDocument();
      open(xml, "VTKFile", Text.words("type " + type + ENCODING).toArray());
      open(xml, type);
      if (prefix.isEmpty()) {
        long allPoints = points + (makers.cells() - cells) * (points / Math.max(1, cells));
        open(xml, "Piece", "NumberOfPoints", allPoints, "NumberOfCells", makers.cells());
      }
      for (String group : prefix.isEmpty() ? GROUPS : GROUPS.subList(0, 3)) {
        boolean shown = group.equals("PointData");
        open(
            xml,
            prefix + group,
            "Scalars",
            shown ? first(1) : "",
            "Vectors",
            shown ? first(3) : "");
        for (Array array : arrays.stream().filter(own -> own.group().equals(group)).toList()) {
          // meshio gives a scalar that states its one component the shape of a column.
          Object components = array.components() > 1 ? array.components() : "";
          open(
              xml,
              prefix + "DataArray",
              "type",
              array.type(),
              "Name",
              array.name(),
              "NumberOfComponents",
              components,
              "format",
              "binary");
          if (prefix.isEmpty()) {
            xml.flush();
            gatherNext().write(out);
          }
          xml.writeEndElement();
        }
        xml.writeEndElement();
      }
      for (String piece : pieces) {
        open(xml, "Piece", "Source", piece);
        xml.writeEndElement();
      }
      xml.writeEndDocument();
      xml.flush();
    } catch (XMLStreamException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  private String first(int components) {
    return arrays.stream()
        .filter(array -> array.group().equals("PointData") && array.components() == components)
        .map(Array::name)
        .findFirst()
        .orElse("");
  }

  /**
   * Starts an element. Its attributes are names and values in turn, of which empty ones are left
   * out.
   */
  private static void open(XMLStreamWriter xml, String element, Object... attributes)
      throws XMLStreamException {
    xml.writeStartElement(element);
    for (int k = 0; k < attributes.length; k += 2) {
      if (!attributes[k + 1].equals("")) {
        xml.writeAttribute(attributes[k].toString(), attributes[k + 1].toString());
      }
    }
    xml.writeCharacters("\n");
  }
}
