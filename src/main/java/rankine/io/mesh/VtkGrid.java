package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.io.format.CellShape;
import rankine.io.format.VtkTypes;

/**
 * Any of VTK's data sets as an unstructured grid, with its cells in the order of its cell arrays.
 *
 * @param ends where each cell's points end in the connectivity
 */
record VtkGrid(double[] points, double[] connectivity, double[] ends, double[] types) {
  static final int POLY_VERTEX = 2;
  static final int POLY_LINE = 4;
  static final int STRIP = 6;
  static final int POLYGON = 7;

  /** The kinds of data set, as the XML format spells them. */
  static final List<String> KINDS =
      List.of("UnstructuredGrid", "PolyData", "StructuredGrid", "RectilinearGrid", "ImageData");

  /** The lists of cells in polygonal data, in order, and the type of each one's cells. */
  private static final List<String> POLY_LISTS = List.of("Verts", "Lines", "Polys", "Strips");

  private static final int[] POLY_TYPES = {POLY_VERTEX, POLY_LINE, POLYGON, STRIP};

  static VtkGrid of(String kind, VtkArrays arrays) {
    return switch (kind) {
      case "UnstructuredGrid" ->
          new VtkGrid(
              arrays.needed("Points/"),
              arrays.needed("Cells/connectivity"),
              arrays.needed("Cells/offsets"),
              arrays.needed("Cells/types"));
      case "PolyData" -> polygonal(arrays, arrays.needed("Points/"));
      default -> structured(kind, arrays);
    };
  }

  private static VtkGrid polygonal(VtkArrays arrays, double[] points) {
    DoubleArrayList connectivity = new DoubleArrayList();
    DoubleArrayList ends = new DoubleArrayList();
    DoubleArrayList types = new DoubleArrayList();
    for (int list = 0; list < POLY_TYPES.length; list++) {
      for (double end : arrays.get(POLY_LISTS.get(list) + "/offsets")) {
        ends.add(connectivity.size() + end);
        types.add(POLY_TYPES[list]);
      }
      connectivity.add(arrays.get(POLY_LISTS.get(list) + "/connectivity"));
    }
    return new VtkGrid(points, connectivity.toArray(), ends.toArray(), types.toArray());
  }

  /** Points and cells both run fastest along the first axis. An axis may have one point only. */
  private static VtkGrid structured(String kind, VtkArrays arrays) {
    double[] extent = arrays.sized("Piece/Extent", 6);
    int[] counts = new int[3];
    Arrays.setAll(counts, axis -> (int) (extent[2 * axis + 1] - extent[2 * axis] + 1));
    if (Arrays.stream(counts).anyMatch(count -> count < 1)) {
      throw arrays.mesh().error("its extent holds no points. Export it again.");
    }
    int[] axes = IntStream.range(0, 3).filter(axis -> counts[axis] > 1).toArray();
    double zones = Arrays.stream(axes).mapToDouble(a -> counts[a] - 1).reduce(1, (a, b) -> a * b);
    boolean listed = kind.equals("StructuredGrid");
    if (!listed && zones > InlineMeshReader.MAX_ZONES) {
      throw arrays.mesh().error(InlineMeshReader.tooMany(zones, "a grid that lists no points"));
    }
    double[] points =
        listed
            ? arrays.sized("Points/", 3.0 * counts[0] * counts[1] * counts[2])
            : lattice(kind, arrays, extent, counts);
    int[] strides = {1, counts[0], counts[0] * counts[1]};
    CellShape shape = CellShape.of(axes.length, false);
    int size = shape.vertexCount();
    double[] connectivity = new double[Math.multiplyExact((int) zones, size)];
    for (int k = 0; k < connectivity.length; k++) {
      for (int a = 0, rest = k / size; a < axes.length; rest /= counts[axes[a++]] - 1) {
        int index = rest % (counts[axes[a]] - 1) + ((shape.corner(k % size) >> a) & 1);
        connectivity[k] += index * strides[axes[a]];
      }
    }
    double[] ends = new double[(int) zones];
    Arrays.setAll(ends, cell -> (cell + 1.0) * size);
    double[] types = new double[ends.length];
    Arrays.fill(types, VtkTypes.type(shape, 1));
    return new VtkGrid(points, connectivity, ends, types);
  }

  /** Point (i, j, k) is origin + direction (x_i, y_j, z_k). */
  private static double[] lattice(String kind, VtkArrays arrays, double[] extent, int[] counts) {
    double[] origin = arrays.sized("ImageData/Origin", 3, 0, 0, 0);
    double[] spacing = arrays.sized("ImageData/Spacing", 3, 1, 1, 1);
    double[] direction = arrays.sized("ImageData/Direction", 9, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    double[] points = new double[3 * counts[0] * counts[1] * counts[2]];
    for (int axis = 0, stride = 1; axis < 3; stride *= counts[axis++]) {
      int along = axis;

      double[] line =
          kind.equals("ImageData")
              ? IntStream.range(0, counts[axis])
                  .mapToDouble(i -> (extent[2 * along] + i) * spacing[along])
                  .toArray()
              : arrays.sized("Coordinates/" + axis, counts[axis]);
      for (int k = 0; k < points.length; k++) {
        points[k] += direction[3 * (k % 3) + axis] * line[k / 3 / stride % line.length];
      }
    }
    Arrays.setAll(points, k -> origin[k % 3] + points[k]);
    return points;
  }
}
