package rankine.io.mesh;

import java.util.Arrays;
import rankine.io.format.CellShape;

/** Reads Netgen's areamesh2: boundary segments, zones and points, which count from 1. */
final class NetgenReader {
  private NetgenReader() {}

  /** Reads what follows the word areamesh2. */
  static ParsedMesh read(Tokens tokens) {
    ParsedMesh mesh = new ParsedMesh(tokens.file, "Netgen areamesh2", tokens::place);
    for (int left = tokens.nextCount("boundary segments", 0, 3); left > 0; left--) {
      int tag = tokens.nextInt("a boundary tag", 0, Integer.MAX_VALUE);
      cell(tokens, mesh.cells(CellShape.SEGMENT, 1), tag);
    }
    for (int left = tokens.nextCount("elements", 1, 5); left > 0; left--) {
      int attribute = tokens.nextInt("an attribute", 0, Integer.MAX_VALUE);
      cell(
          tokens,
          mesh.cells(CellShape.of(2, tokens.nextInt("a number of vertices", 3, 4) == 3), 1),
          attribute);
    }
    double[] points = new double[2 * tokens.nextCount("points", 1, 2)];
    Arrays.setAll(points, _ -> tokens.nextDouble("a coordinate"));
    tokens.expectEnd();
    mesh.setPoints(points, 2);
    mesh.checkNumbers(points.length / 2, 1);
    return mesh;
  }

  private static void cell(Tokens tokens, Cells group, int attribute) {
    int place = tokens.offset();
    int[] vertices = new int[group.nodesEach];

    Arrays.setAll(vertices, _ -> tokens.nextInt("a vertex number", 1, Integer.MAX_VALUE) - 1);
    group.addStraight(attribute, place, vertices);
  }
}
