package rankine.device.cpu.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.util.List;
import rankine.device.expr.Op;

/** How a loop body's values are spelled in bytecode: as SIMD vectors, or as one lane's doubles. */
public interface Dialect {
  /**
   * A place in an array, which is in that local variable.
   *
   * @param terms the local variables whose sum is an index, those of outer loops first
   * @param offset the doubles after that
   */
  record Place(int array, List<Integer> terms, int offset) {
    /** Pushes the array and an index. */
    CodeBuilder push(CodeBuilder code) {
      code.aload(array).iload(terms.getFirst());
      terms.subList(1, terms.size()).forEach(term -> code.iload(term).iadd());
      return code.loadConstant(offset).iadd();
    }

    /**
     * Pushes the array and the bytes from its address. The JIT compiler takes the first term out of
     * the loop, and the rest into the instruction.
     */
    CodeBuilder pushInBytes(CodeBuilder code) {
      code.aload(array).iload(terms.getFirst()).i2l().loadConstant(3).lshl();
      terms
          .subList(1, terms.size())
          .forEach(term -> code.iload(term).i2l().loadConstant(3).lshl().ladd());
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
