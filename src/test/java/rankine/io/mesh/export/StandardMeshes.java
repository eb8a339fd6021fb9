package rankine.io.mesh.export;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import rankine.io.format.CellShape;
import rankine.io.format.MfemText;

/** Generates the meshes under data/: grids with walls all round, in MFEM's format. */
public final class StandardMeshes {

  private StandardMeshes() {}

  /** Writes them into the folder that the one argument names. */
  public static void main(String[] arguments) throws IOException {
    for (Map.Entry<String, String> mesh : all().entrySet()) {
      Files.writeString(Path.of(arguments[0], mesh.getKey()), mesh.getValue());
    }
  }

  /** The text of each, by file name. */
  static Map<String, String> all() {
    Map<String, String> meshes = new TreeMap<>();
    double[] halves = even(0, 1, 2);
    meshes.put("segment01.mesh", grid(false, halves));
    meshes.put("square01_quad.mesh", grid(false, halves, halves));
    meshes.put("square01_tri.mesh", grid(true, halves, halves));
    meshes.put("square_gresho.mesh", grid(false, even(-0.5, 0.5, 2), even(-0.5, 0.5, 2)));
    meshes.put("square_10x9_quad.mesh", grid(false, even(0, 1, 10), even(0, 0.9, 9)));
    meshes.put("rectangle01_quad.mesh", grid(false, even(0, 7, 7), even(0, 3, 3)));
    meshes.put("rt2D.mesh", grid(false, even(0, 0.5, 1), even(-1, 1, 4)));
    meshes.put("cube01_hex.mesh", grid(false, halves, halves, halves));
    meshes.put("cube_522_hex.mesh", grid(false, even(0, 1, 5), halves, halves));
    meshes.put("cube_922_hex.mesh", grid(false, even(0, 1, 9), halves, halves));
    meshes.put("cube_211_hex.mesh", wideCube(2, 1, 1));
    meshes.put("cube_311_hex.mesh", wideCube(3, 1, 1));
    meshes.put("cube_12_hex.mesh", wideCube(3, 2, 2));
    meshes.put("cube_24_hex.mesh", wideCube(4, 3, 2));
    meshes.put(
        "box01_hex.mesh", grid(false, new double[] {0, 1, 3, 5, 7}, even(0, 3, 2), even(0, 3, 2)));
    return meshes;
  }

  private static String wideCube(int x, int y, int z) {
    return grid(false, even(0, 1.2, x), even(0, 1.2, y), even(0, 1.2, z));
  }

  /** Evenly spaced points, computed in decimals so that a third of 1.2 is written 0.4. */
  private static double[] even(double low, double high, int cells) {
    BigDecimal width = BigDecimal.valueOf(high).subtract(BigDecimal.valueOf(low));
    return IntStream.rangeClosed(0, cells)
        .mapToDouble(
            i ->
                width
                    .multiply(BigDecimal.valueOf(i))
                    .divide(BigDecimal.valueOf(cells), MathContext.DECIMAL128)
                    .add(BigDecimal.valueOf(low))
                    .doubleValue())
        .toArray();
  }

  private static String grid(boolean triangles, double[]... axes) {
    int dimension = axes.length;
    int[] strides = new int[dimension + 1];
    strides[0] = 1;
    for (int axis = 0; axis < dimension; axis++) {
      strides[axis + 1] = strides[axis] * axes[axis].length;
    }
    List<MfemText.Cell> zones = new ArrayList<>();
    List<MfemText.Cell> walls = new ArrayList<>();
    List<String> vertices = new ArrayList<>();
    for (int vertex = 0; vertex < strides[dimension]; vertex++) {
      StringJoiner coordinates = new StringJoiner(" ");
      int atLowEnd = 0;
      int atHighEnd = 0;
      for (int axis = 0; axis < dimension; axis++) {
        int index = vertex / strides[axis] % axes[axis].length;
        coordinates.add(Double.toString(axes[axis][index]));
        atLowEnd |= index == 0 ? 1 << axis : 0;
        atHighEnd |= index == axes[axis].length - 1 ? 1 << axis : 0;
      }
      vertices.add(coordinates.toString());
      if (atHighEnd == 0 && triangles) {
        int opposite = vertex + 1 + strides[1];
        zones.add(
            new MfemText.Cell(1, CellShape.TRIANGLE, new int[] {opposite, vertex, vertex + 1}));
        zones.add(
            new MfemText.Cell(1, CellShape.TRIANGLE, new int[] {vertex, opposite, opposite - 1}));
      } else if (atHighEnd == 0) {
        zones.add(cell(1, vertex, Arrays.copyOf(strides, dimension), false));
      }
      for (int axis = 0; axis < dimension; axis++) {
        int across = axis;
        if (atHighEnd == 1 << axis || (atHighEnd == 0 && ((atLowEnd >> axis) & 1) != 0)) {
          int[] spans =
              IntStream.range(1, dimension).map(k -> strides[(across + k) % dimension]).toArray();
          // The normal must point outwards.
          walls.add(
              cell(axis + 1, vertex, spans, (atHighEnd == 0) != (dimension == 2 && axis == 1)));
        }
      }
    }
    StringWriter out = new StringWriter();
    Uncheck.run(
        () ->
            MfemText.writeCells(out, dimension, zones.size(), zones::get, walls, vertices.size()));
    return out + (dimension + "\n" + String.join("\n", vertices) + "\n");
  }

  private static MfemText.Cell cell(int attribute, int first, int[] spans, boolean mirrored) {
    CellShape shape = CellShape.of(spans.length, false);
    int[] vertices =
        Arrays.stream(shape.allVertices())
            .map(vertex -> shape.corner(vertex) ^ (mirrored ? 1 : 0))
            .map(
                corner ->
                    first
                        + IntStream.range(0, spans.length)
                            .map(axis -> ((corner >> axis) & 1) * spans[axis])
                            .sum())
            .toArray();
    return new MfemText.Cell(attribute, shape, vertices);
  }
}
