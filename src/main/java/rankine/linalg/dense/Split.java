package rankine.linalg.dense;

import java.util.StringJoiner;

/**
 * How a product is cut, and with that the plan's own layout. Each rank of the grid has a block of
 * the m × n × k box, and works through it a tile a step, with k fastest and m slowest. The ranks
 * that need the same tile of a matrix each hold an even slice of its columns, so a step gathers A
 * and B, and the last step along k sums C, in contiguous messages of about equal size.
 */
public record Split(Triple grid, Triple steps) implements Distribution {
  /** Where part i starts when the first parts take what is left over. */
  static long cut(long length, long parts, long i) {
    return length / parts * i + Math.min(i, length % parts);
  }

  /** The ranks that work; any others idle. */
  public int ranks() {
    return (int) grid.volume();
  }

  Triple place(int rank) {
    return new Triple(rank / (grid.k() * grid.n()), rank / grid.k() % grid.n(), rank % grid.k());
  }

  int rankAt(Triple place) {
    return (int) ((place.m() * grid.n() + place.n()) * grid.k() + place.k());
  }

  /** The size of a full tile. */
  public Triple tile(GemmProblem problem) {
    return problem.sizes().cutInto(grid).cutInto(steps);
  }

  long peers(Operand operand) {
    return grid.get(operand.sharedAlong());
  }

  /** A rank's block along an axis. */
  Indices block(GemmProblem problem, Axis axis, Triple place) {
    long length = problem.sizes().get(axis);
    return Indices.range(
        cut(length, grid.get(axis), place.get(axis)),
        cut(length, grid.get(axis), place.get(axis) + 1));
  }

  @Override
  public Share share(GemmProblem problem, Operand operand, int rank) {
    return rank >= ranks() ? Share.NONE : share(problem, operand, place(rank));
  }

  Share share(GemmProblem problem, Operand operand, Triple place) {
    Indices columns = block(problem, problem.columnAxis(operand), place);
    long period = tile(problem).get(problem.columnAxis(operand));
    long peer = place.get(operand.sharedAlong());
    long start = cut(period, peers(operand), peer);
    return new Share(
        block(problem, problem.rowAxis(operand), place),
        new Indices(
            columns.first() + start,
            cut(period, peers(operand), peer + 1) - start,
            period,
            columns.end()));
  }

  /** How often each tile of a matrix travels. One that stays from step to step travels once. */
  long passes(Operand operand) {
    return switch (operand) {
      case A -> steps.k() > 1 ? steps.n() : 1;
      case B -> steps.k() > 1 || steps.n() > 1 ? steps.m() : 1;
      case C -> 1;
    };
  }

  /**
   * The tiles of a matrix that a rank needs room for: with two, one travels while the other is
   * used.
   */
  int slots(Operand operand) {
    return peers(operand) == 1
        ? 0
        : steps.with(operand.sharedAlong(), 1).equals(Triple.ONES) ? 1 : 2;
  }

  /** The split in the form that {@link Strategy#parse} reads. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",").setEmptyValue("pm1,sm1");
    Axis.ALL.stream()
        .filter(axis -> grid.get(axis) > 1)
        .forEach(axis -> text.add("p" + axis.letter() + grid.get(axis)));
    Axis.ALL.stream()
        .filter(axis -> steps.get(axis) > 1)
        .forEach(axis -> text.add("s" + axis.letter() + steps.get(axis)));
    return text.toString();
  }
}
