package rankine.device.cpu.kernels.zone;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;

/**
 * Conjugate gradients on the local mass blocks of a batch, a lane to a zone. A lane that has
 * converged takes steps of length zero.
 */
final class LocalPlans {
  /** The right-hand side, which the solution overwrites. */
  static final int X = ZoneOperatorPlan.PRODUCT + 1;

  static final int INVERSE_DIAGONAL = X + 1;

  /** The slot of the solver's own vectors and scalars. */
  static final int OWN = X + 2;

  /** The scalars: the squared tolerance, and above 0 in a lane that has not converged. */
  static final int TOLERANCE = 0;

  static final int EXCESS = 1;

  /** (p, A p), which the mass operator adds up. */
  static final int CURVATURE = 2;

  /** The iterations that a lane has needed. */
  static final int ITERATIONS = 8;

  private static final int THRESHOLD = 3;
  private static final int NORM = 4;
  private static final int PREVIOUS_NORM = 5;
  private static final int ALPHA = 6;
  private static final int BETA = 7;

  /** After the scalars: p or A p, the operator's field; then the residual and the direction. */
  static final int FIELD = 9;

  final Plan mass;

  /** Takes the place of all the others, where the blocks are small. */
  final Optional<Plan> direct;

  /** x = diag⁻¹ b, which is the answer where the weights vary at most linearly. */
  final Plan guess;

  /** After the mass operator: the first residual. */
  final Plan check;

  final Plan direction;

  /** After the mass operator: the step along the direction. */
  final Plan step;

  private final int size;

  /** The unknowns of a loop's trip. */
  private record Row(
      LoopBuilder loop,
      LoopBuilder.Cursor scalars,
      LoopBuilder.Cursor own,
      LoopBuilder.Cursor x,
      Expr inverse) {
    void add(int scalar, Expr left, Expr right) {
      scalars.store(scalar, left.fma(right, scalars.load(scalar)));
    }
  }

  LocalPlans(ZoneShape shape, int lanes) {
    size = shape.l2Dofs();
    mass = ZoneOperatorPlan.mass(lanes, shape.dimension(), shape.localValues());
    direct = SmallBlocks.plan(shape, lanes);
    guess = guess(new Plan(lanes));
    check = check(new Plan(lanes));
    direction = direction(new Plan(lanes));
    step = step(new Plan(lanes));
  }

  List<Plan> all() {
    return direct.map(List::of).orElse(List.of(mass, guess, check, direction, step));
  }

  /** The vectors in the slot {@link #OWN}. */
  int ownVectors() {
    return FIELD + 3 * size;
  }

  private Row rows(Plan plan) {
    LoopBuilder loop = plan.loop(size);
    return new Row(
        loop,
        loop.walk(Region.plain(OWN), 0),
        loop.walk(Region.plain(OWN).from(FIELD), 1),
        loop.walk(Region.plain(X), 1),
        loop.walk(Region.plain(INVERSE_DIAGONAL), 1).load(0));
  }

  private static void scalars(Plan plan, Consumer<LoopBuilder.Cursor> body) {
    LoopBuilder loop = plan.loop(1);
    body.accept(loop.walk(Region.plain(OWN), 0));
    loop.end();
  }

  private Plan guess(Plan plan) {
    scalars(
        plan,
        own -> {
          for (int scalar : new int[] {THRESHOLD, NORM, PREVIOUS_NORM, ITERATIONS}) {
            own.store(scalar, Expr.ZERO);
          }
        });
    Row row = rows(plan);
    Expr b = row.x.load(0);
    Expr x = b.times(row.inverse);
    row.add(THRESHOLD, row.scalars.load(TOLERANCE).times(b), x);
    row.own.store(0, x);
    row.own.store(size, b);
    row.own.store(2 * size, Expr.ZERO);
    row.x.store(0, x);
    row.loop.end();
    return plan;
  }

  private Plan check(Plan plan) {
    Row row = rows(plan);
    return keepResidual(plan, row, row.own.load(size).minus(row.own.load(0)));
  }

  private Plan keepResidual(Plan plan, Row row, Expr residual) {
    row.own.store(size, residual);
    row.add(NORM, residual.times(row.inverse), residual);
    row.loop.end();
    scalars(
        plan,
        own ->
            own.store(
                EXCESS,
                own.load(NORM).minus(own.load(THRESHOLD).plus(ZoneKernels.NEGLIGIBLE_NORM))));
    return plan;
  }

  /** top / bottom in the lanes that go on with a positive bottom, and else 0. */
  private static Expr ratio(LoopBuilder.Cursor own, Expr top, Expr bottom) {
    return Expr.ifLess(Expr.ZERO, own.load(EXCESS).min(bottom), top.over(bottom), Expr.ZERO);
  }

  private Plan direction(Plan plan) {
    scalars(
        plan,
        own -> {
          own.store(BETA, ratio(own, own.load(NORM), own.load(PREVIOUS_NORM)));
          own.store(CURVATURE, Expr.ZERO);
          Expr goesOn = Expr.ifLess(Expr.ZERO, own.load(EXCESS), Expr.ONE, Expr.ZERO);
          own.store(ITERATIONS, own.load(ITERATIONS).plus(goesOn));
        });
    Row row = rows(plan);
    Expr p =
        row.own.load(2 * size).fma(row.scalars.load(BETA), row.own.load(size).times(row.inverse));
    row.own.store(0, p);
    row.own.store(2 * size, p);
    row.loop.end();
    return plan;
  }

  private Plan step(Plan plan) {
    scalars(
        plan,
        own -> {
          own.store(ALPHA, ratio(own, own.load(NORM), own.load(CURVATURE)));
          own.store(PREVIOUS_NORM, own.load(NORM));
          own.store(NORM, Expr.ZERO);
        });
    Row row = rows(plan);
    Expr alpha = row.scalars.load(ALPHA);
    row.x.store(0, row.own.load(2 * size).fma(alpha, row.x.load(0)));
    return keepResidual(plan, row, row.own.load(0).fma(alpha.negate(), row.own.load(size)));
  }
}
