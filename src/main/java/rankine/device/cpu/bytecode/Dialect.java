package rankine.device.cpu.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import rankine.device.expr.Op;

/** How a loop body's values are spelled in bytecode: as SIMD vectors, or as one lane's doubles. */
public interface Dialect {
  /**
   * So many doubles after an index of an array, both of which are in those local variables. For a
   * dialect that {@link #countsBytes}, the index is a long in bytes.
   */
  record Place(int array, int index, int offset) {
    /** Pushes the array and an index. */
    CodeBuilder push(CodeBuilder code) {
      return code.aload(array).iload(index).loadConstant(offset).iadd();
    }

    /** Pushes the array and the bytes from its address. The constant joins the instruction. */
    CodeBuilder pushInBytes(CodeBuilder code) {
      code.aload(array).lload(index);
      return code.loadConstant(VectorApi.HEADER_BYTES + (long) Double.BYTES * offset).ladd();
    }
  }

  String className();

  TypeKind kind();

  /** How many times the nest runs, once for each lane or once for all. */
  int passes(int lanes);

  /** Whether it reaches a place by {@link Place#pushInBytes}. */
  default boolean countsBytes() {
    return false;
  }

  void constant(CodeBuilder code, double value);

  /** Pushes the value at a place. */
  void load(CodeBuilder code, Place place);

  void store(CodeBuilder code, Place place, int local);

  /** Pushes the result of an operation on those local variables. */
  void operate(CodeBuilder code, Op op, int[] operands);
}
