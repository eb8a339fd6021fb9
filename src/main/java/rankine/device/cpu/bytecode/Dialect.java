package rankine.device.cpu.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import rankine.device.expr.Op;

/** How a loop body's values are spelled in bytecode: as SIMD vectors, or as one lane's doubles. */
public interface Dialect {
  String className();

  TypeKind kind();

  /** How many times the nest runs, once for each lane or once for all. */
  int passes(int lanes);

  void constant(CodeBuilder code, double value);

  /** Pushes the value at the place that {@code address} pushes: an array and an index. */
  void load(CodeBuilder code, Runnable address);

  void store(CodeBuilder code, Runnable address, int local);

  /** Pushes the result of an operation on those local variables. */
  void operate(CodeBuilder code, Op op, int[] operands);
}
