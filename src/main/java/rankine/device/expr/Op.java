package rankine.device.expr;

/** The operations that every back end has. Each is rounded as IEEE 754 prescribes. */
public enum Op {
  CONSTANT,
  INPUT,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  /** a b + c, rounded once. */
  FMA,
  NEGATE,
  ABS,
  SQRT,
  /** a &lt; b ? c : d. */
  IF_LESS
}
