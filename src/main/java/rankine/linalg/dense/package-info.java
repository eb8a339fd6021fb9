/**
 * C ← α op(A) op(B) + β C across ranks, within a memory budget.
 *
 * <p>{@link rankine.linalg.dense.GemmPlanner} cuts the m × n × k box of multiplications into a
 * block for each rank and each block into steps, and {@link rankine.linalg.dense.DistributedGemm}
 * runs the plan.
 */
package rankine.linalg.dense;
