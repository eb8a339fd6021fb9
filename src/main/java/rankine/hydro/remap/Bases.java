package rankine.hydro.remap;

import java.util.stream.IntStream;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Gauss;
import rankine.fem.basis.LagrangeBasis;
import rankine.fem.space.Spaces;

/**
 * The bases along one axis. A remap keeps its fields as Bernstein coefficients, for their bounds,
 * but tests and solves in the energy's basis, whose mass blocks are nearly diagonal.
 *
 * @param bernstein from coefficients to the points
 * @param atNodes from coefficients to the energy's nodes
 * @param fromPoints from the points to those nodes, by least squares in the reference zone
 * @param testGradients the derivatives of the energy's basis at the points
 * @param testEnds its values at 0 and 1
 * @param lift from 0 and 1 to weights at the points, which give any field's value at that end
 */
record Bases(
    LineMatrix bernstein,
    LineMatrix atNodes,
    LineMatrix fromPoints,
    LineMatrix testGradients,
    LineMatrix testEnds,
    LineMatrix lift) {
  static Bases of(Spaces spaces) {
    double[] points = Gauss.points(spaces.shape().weights().length);
    LagrangeBasis test = spaces.orders().thermoBasis();
    LineMatrix ends = test.values(new double[] {0, 1});
    ZoneShape shape = spaces.shape();
    LineMatrix values = shape.localValues();
    double[] norms = Gauss.weights(values.columns());
    double[] weights = shape.weights();
    // w_q Σ_i ψ_i(ξ_q) ψ_i(end) / ∫ ψ_i², as the energy's basis is orthogonal.
    LineMatrix.Entry lift =
        (q, end) ->
            weights[q]
                * IntStream.range(0, norms.length)
                    .mapToDouble(i -> values.at(q, i) * ends.at(end, i) / norms[i])
                    .sum();
    return new Bases(
        test.bernsteinValues(points),
        test.bernsteinValues(test.nodes()),
        LineMatrix.of(
            norms.length, points.length, 1, (i, q) -> weights[q] * values.at(q, i) / norms[i]),
        test.derivatives(points),
        ends,
        LineMatrix.of(points.length, 2, 1, lift));
  }
}
