package rankine.linalg.dense;

import java.util.List;

/** The matrices of a product. */
public enum Operand {
  A,
  B,
  C;

  static final List<Operand> ALL = List.of(values());

  /** The axis that this matrix lacks: the ranks along it all work with the same entries. */
  Axis sharedAlong() {
    return this == A ? Axis.N : this == B ? Axis.M : Axis.K;
  }
}
