package rankine.device.kernel;

import rankine.device.BatchShape;
import rankine.device.StridedMatrices;

/** C ← α A B + β C for each member of a batch; with β = 0, C is not read. */
public record BatchProduct(
    BatchShape shape,
    double alpha,
    StridedMatrices a,
    StridedMatrices b,
    double beta,
    StridedMatrices c) {}
