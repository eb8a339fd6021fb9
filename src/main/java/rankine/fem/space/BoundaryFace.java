package rankine.fem.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A tagged face of one of the rank's zones. Its nodes' positions come by node and component. */
public final class BoundaryFace {
  private final FaceRule rule;
  private final int tag;
  private final int[] rows;

  private BoundaryFace(FaceRule rule, int tag, int[] rows) {
    this.rule = rule;
    this.tag = tag;
    this.rows = rows;
  }

  public static List<BoundaryFace> all(Spaces spaces) {
    return all(spaces, null);
  }

  /** The same, with every dS multiplied by a function of its place, as a symmetry needs. */
  public static List<BoundaryFace> all(Spaces spaces, @Nullable ToDoubleFunction<double[]> weight) {
    List<BoundaryFace> faces = new ArrayList<>();
    int[] nodeRows = spaces.restriction().nodeRows();
    for (int face = 0; face < spaces.mesh().facesPerZone(); face++) {
      FaceRule rule = new FaceRule(spaces, face, weight);
      for (int zone = 0; zone < spaces.zoneCount(); zone++) {
        int tag = spaces.mesh().boundaryAttribute(spaces.globalZone(zone), face);
        if (tag != 0) {
          int first = spaces.batching().at(zone, spaces.shape().nodes(), 0);
          faces.add(
              new BoundaryFace(
                  rule,
                  tag,
                  Arrays.stream(rule.nodes)
                      .map(node -> nodeRows[first + node * spaces.batching().lanes()])
                      .toArray()));
        }
      }
    }
    return faces;
  }

  public int tag() {
    return tag;
  }

  /** The row of each of its nodes. */
  public int[] rows() {
    return rows;
  }

  /** The segments or triangles between its nodes, which tile it. */
  public int[][] facets() {
    return rule.facets;
  }

  /** Its nodes' part of a field that is given by component and row. */
  public double[][] gather(double[][] field) {
    return Arrays.stream(rows)
        .mapToObj(row -> Arrays.stream(field).mapToDouble(component -> component[row]).toArray())
        .toArray(double[][]::new);
  }

  /** The outward normal at a node, of no set length. */
  public double[] normalAt(int node, double[][] positions) {
    return rule.normalAt(node, positions);
  }

  /** ∫ φ n dS for each node: the force that a unit pressure inside exerts on it. */
  public double[][] areas(double[][] positions) {
    return rule.areas(positions, null);
  }

  /** ∫ p φ n dS for each node, for a pressure that is a function of the place. */
  public double[][] forces(double[][] positions, ToDoubleFunction<double[]> pressure) {
    return rule.areas(positions, pressure);
  }

  /**
   * The directions in which a wall must hold the nodes, to be summed over faces: {@link #areas}, so
   * that a uniform pressure moves nothing. Where that integral is next to nothing and points
   * anywhere, as at the vertices of a quadratic triangle, it is {@link #normalAt}.
   */
  public double[][] nodeNormals(double[][] positions) {
    return rule.nodeNormals(positions);
  }
}
