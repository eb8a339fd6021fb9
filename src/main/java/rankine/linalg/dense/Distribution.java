package rankine.linalg.dense;

/** Which rank holds which entries of A, B and C. Rank 0 holds the most. */
public interface Distribution {
  Share share(GemmProblem problem, Operand operand, int rank);
}
