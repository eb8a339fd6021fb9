package rankine.device.cpu.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import rankine.device.expr.Op;

/** Plain doubles, a lane at a time: the same bits as the SIMD form, and quick from the start. */
public sealed class ScalarDialect implements Dialect permits UncheckedDialect {
  private static final ClassDesc OP = ClassDesc.of(Op.class.getName());
  private static final ClassDesc MATH = ClassDesc.of("java.lang.Math");

  @Override
  public String className() {
    return "ScalarLoop";
  }

  @Override
  public TypeKind kind() {
    return TypeKind.DOUBLE;
  }

  @Override
  public int passes(int lanes) {
    return lanes;
  }

  @Override
  public void constant(CodeBuilder code, double value) {
    code.loadConstant(value);
  }

  @Override
  public void load(CodeBuilder code, Place place) {
    place.push(code);
    code.daload();
  }

  @Override
  public void store(CodeBuilder code, Place place, int local) {
    place.push(code);
    code.dload(local).dastore();
  }

  @Override
  public void operate(CodeBuilder code, Op op, int[] operands) {
    for (int operand : operands) {
      code.dload(operand);
    }
    MethodTypeDesc type =
        MethodTypeDesc.of(
            ConstantDescs.CD_double, Collections.nCopies(operands.length, ConstantDescs.CD_double));
    switch (op) {
      case ADD -> code.dadd();
      case SUBTRACT -> code.dsub();
      case MULTIPLY -> code.dmul();
      case DIVIDE -> code.ddiv();
      case NEGATE -> code.dneg();
      case FMA -> code.invokestatic(MATH, "fma", type);
      case ABS -> code.invokestatic(MATH, "abs", type);
      case SQRT -> code.invokestatic(MATH, "sqrt", type);
      case IF_LESS -> code.invokestatic(ClassDesc.of(LoopCode.class.getName()), "ifLess", type);
      case TO_EXPONENT -> code.invokestatic(OP, "toExponent", type);
      case FROM_EXPONENT -> code.invokestatic(OP, "fromExponent", type);
      case CONSTANT, INPUT -> throw new IllegalArgumentException(op + " is no operation");
    }
  }
}
