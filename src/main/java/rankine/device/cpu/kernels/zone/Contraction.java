package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.List;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.support.Ints;

/** Applies small matrices along one axis of a tensor of SIMD vectors. */
final class Contraction {
  private Contraction() {}

  /** Term {@code to} of the result gains the matrix times term {@code from} of the source. */
  record Link(int from, LineMatrix matrix, int to) {
    Link transposed() {
      return new Link(to, matrix.transposed(), from);
    }
  }

  /** How many lines there are: a field's items are ordered [outer][along the line][inner]. */
  record Lines(int fields, int outer, int inner) {}

  /** Plans the links in as few loops as the budget allows. All matrices have one shape. */
  static void plan(Plan plan, List<Link> links, Region source, Region result, Lines lines) {
    int rows = links.getFirst().matrix().rows();
    int pairs = (rows + 1) / 2;
    int[] terms = links.stream().mapToInt(Link::to).distinct().toArray();
    // A piece is one term's row and its mirror image, which share their sums.
    int pieces = terms.length * pairs;
    int loops = 1;
    while (loops < pieces
        && build(plan, links, source, result, lines, terms, 0, Math.ceilDiv(pieces, loops)).cost()
            > Loop.BUDGET) {
      loops++;
    }
    for (int loop = 0; loop < loops; loop++) {
      int first = Ints.shareStart(pieces, loops, loop);
      build(
              plan,
              links,
              source,
              result,
              lines,
              terms,
              first,
              Ints.shareStart(pieces, loops, loop + 1))
          .end();
    }
  }

  static void plan(Plan plan, LineMatrix matrix, Region source, Region result, Lines lines) {
    plan(plan, List.of(new Link(0, matrix, 0)), source, result, lines);
  }

  private static LoopBuilder build(
      Plan plan,
      List<Link> links,
      Region source,
      Region result,
      Lines lines,
      int[] terms,
      int firstPiece,
      int endPiece) {
    int rows = links.getFirst().matrix().rows();
    int columns = links.getFirst().matrix().columns();
    int pairs = (rows + 1) / 2;
    int inStride = lines.inner() * source.step();
    int outStride = lines.inner() * result.step();
    LoopBuilder loop = plan.loop(lines.fields(), lines.outer(), lines.inner());
    LoopBuilder.Cursor in =
        loop.walk(source, source.fieldStride(), columns * inStride, source.step());
    LoopBuilder.Cursor out =
        loop.walk(result, result.fieldStride(), rows * outStride, result.step());
    for (int t = firstPiece / pairs; t * pairs < endPiece; t++) {
      Expr[] sums = new Expr[rows];
      Arrays.fill(sums, Expr.ZERO);
      for (Link link : links) {
        if (link.to() == terms[t]) {
          link.matrix()
              .addProduct(in.load(link.from() * source.termStride(), columns, inStride), sums);
        }
      }
      for (int row = 0; row < rows; row++) {
        int piece = t * pairs + Math.min(row, rows - 1 - row);
        if (piece >= firstPiece && piece < endPiece) {
          out.store(terms[t] * result.termStride() + row * outStride, sums[row]);
        }
      }
    }
    return loop;
  }

  /** Applies a matrix along one axis of a small tensor that lives in registers. */
  static Expr[] apply(LineMatrix matrix, Expr[] tensor, int inner) {
    int outer = tensor.length / (matrix.columns() * inner);
    Expr[] result = new Expr[outer * matrix.rows() * inner];
    for (int line = 0; line < outer * inner; line++) {
      int o = line / inner;
      int i = line % inner;
      Expr[] in = new Expr[matrix.columns()];
      Arrays.setAll(in, j -> tensor[(o * in.length + j) * inner + i]);
      Expr[] sums = new Expr[matrix.rows()];
      Arrays.fill(sums, Expr.ZERO);
      matrix.addProduct(in, sums);
      for (int row = 0; row < sums.length; row++) {
        result[(o * sums.length + row) * inner + i] = sums[row];
      }
    }
    return result;
  }
}
