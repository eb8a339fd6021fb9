package rankine.fem.basis;

import rankine.device.kernel.ZoneShape;
import rankine.mesh.BaseMesh;

/**
 * The degrees of the two spaces and the quadrature.
 *
 * <p>The discontinuous space is stored by its values at Gauss-Legendre nodes, where its mass blocks
 * are nearly diagonal at any degree; Bernstein coefficients are formed only for the printed norm.
 *
 * @param quadrature the rule's order if positive; else 3 kinematic + thermo - 1
 */
public record Orders(int kinematic, int thermo, int quadrature) {
  /** The Gauss points along an axis for a rule of that order. */
  public static int pointsFor(int order) {
    return order / 2 + 1;
  }

  public int linePoints() {
    return pointsFor(quadrature > 0 ? quadrature : 3 * kinematic + thermo - 1);
  }

  public LagrangeBasis kinematicBasis() {
    return new LagrangeBasis(Gauss.lobattoPoints(kinematic + 1));
  }

  public LagrangeBasis thermoBasis() {
    return new LagrangeBasis(Gauss.points(thermo + 1));
  }

  /** The bases of a mesh's zones at the solver's quadrature points. */
  public ZoneShape shape(BaseMesh mesh) {
    return shape(mesh.dimension(), mesh.isSimplicial(), linePoints());
  }

  /** The tensor-product bases at the points of any Gauss rule. */
  public ZoneShape shape(int dimension, int linePoints) {
    return shape(dimension, false, linePoints);
  }

  private ZoneShape shape(int dimension, boolean simplicial, int linePoints) {
    double[] points = Gauss.points(linePoints);
    LagrangeBasis continuous = kinematicBasis();
    LagrangeBasis local = thermoBasis();
    return new ZoneShape(
        dimension,
        simplicial,
        continuous.nodes(),
        continuous.values(points),
        continuous.derivatives(points),
        local.values(points),
        local.toBernstein(),
        Gauss.weights(linePoints));
  }
}
