package rankine.linalg.dense;

import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * ScaLAPACK's layout: blocks dealt round a grid of ranks, the first block to rank 0. The grid is
 * numbered row by row, and ranks beyond it hold nothing.
 */
public record BlockCyclic(int blockRows, int blockColumns, int gridRows, int gridColumns)
    implements Distribution {
  public BlockCyclic {
    if (blockRows < 1 || blockColumns < 1 || gridRows < 1 || gridColumns < 1) {
      throw new BadInputException(
          "a block-cyclic layout needs blocks and a grid of at least 1 x 1.");
    }
  }

  /** The layout on the squarest grid of all the ranks, with no more rows than columns. */
  public static BlockCyclic onSquarestGrid(int blockRows, int blockColumns, int ranks) {
    int rows =
        Grids.divisors(ranks).stream()
            .filter(divisor -> divisor <= ranks / divisor)
            .max(Integer::compare)
            .orElse(1);
    return new BlockCyclic(blockRows, blockColumns, rows, ranks / rows);
  }

  public long ranks() {
    return (long) gridRows * gridColumns;
  }

  @Override
  public Share share(GemmProblem problem, Operand operand, int rank) {
    return rank >= ranks()
        ? Share.NONE
        : new Share(
            dealt(problem.rows(operand), blockRows, gridRows, rank / gridColumns),
            dealt(problem.columns(operand), blockColumns, gridColumns, rank % gridColumns));
  }

  private static Indices dealt(long length, long block, int hands, int hand) {
    return new Indices(block * hand, block, block * hands, length);
  }

  @Override
  public String toString() {
    return Text.format(
        "block-cyclic, blocks of %d x %d on a %d x %d grid",
        blockRows, blockColumns, gridRows, gridColumns);
  }
}
