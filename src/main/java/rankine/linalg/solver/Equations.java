package rankine.linalg.solver;

import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Operator;
import rankine.linalg.Vector;

/**
 * A matrix that maps a subspace to itself, and how well to solve with it there.
 *
 * @param inverseDiagonal one component, which serves all; it weighs the residual's norm
 */
public record Equations(
    Layout layout,
    Operator matrix,
    Vector inverseDiagonal,
    Subspace subspace,
    ConjugateGradient.Stop stop) {}
