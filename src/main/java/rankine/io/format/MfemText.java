package rankine.io.format;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import rankine.support.Text;

/** Writes the sections of MFEM's mesh format v1.0, and the head of a grid function. */
public final class MfemText {
  /** An element or a boundary element. */
  public record Cell(int attribute, CellShape shape, int[] vertices) {
    /** A zone or one of its faces, by its local vertices among those of each zone in turn. */
    public static Cell of(int attribute, CellShape zoneShape, int[] all, int zone, int[] local) {
      return new Cell(
          attribute,
          local.length == zoneShape.vertexCount() ? zoneShape : zoneShape.face(),
          Arrays.stream(local)
              .map(vertex -> all[zone * zoneShape.vertexCount() + vertex])
              .toArray());
    }
  }

  private MfemText() {}

  /**
   * Writes all up to the count of vertices. Their coordinates follow, or the word nodes and a
   * {@link #space}.
   */
  public static void writeCells(
      Writer out,
      int dimension,
      int zones,
      IntFunction<Cell> zone,
      List<Cell> boundary,
      int vertices)
      throws IOException {
    out.write("MFEM mesh v1.0\n\ndimension\n" + dimension + "\n");
    section(out, "elements", zones, zone);
    section(out, "boundary", boundary.size(), boundary::get);
    out.write("\nvertices\n" + vertices + "\n");
  }

  private static void section(Writer out, String name, int count, IntFunction<Cell> cells)
      throws IOException {
    out.write("\n" + name + "\n" + count + "\n");
    for (int k = 0; k < count; k++) {
      Cell cell = cells.apply(k);
      out.write(cell.attribute() + " " + cell.shape().mfemGeometry());
      for (int vertex : cell.vertices()) {
        out.write(" " + vertex);
      }
      out.write('\n');
    }
  }

  /** The head of a field, whose values follow component by component or else node by node. */
  public static String space(String collection, int components, boolean byComponent) {
    return Text.format(
        "FiniteElementSpace\nFiniteElementCollection: %s\nVDim: %d\nOrdering: %d\n\n",
        collection, components, byComponent ? 0 : 1);
  }
}
