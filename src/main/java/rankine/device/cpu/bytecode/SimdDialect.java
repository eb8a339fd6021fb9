package rankine.device.cpu.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import rankine.device.expr.Op;

/** The Vector API, with a constant species. */
public sealed class SimdDialect implements Dialect permits IntrinsicDialect {
  static final ClassDesc DOUBLES = ClassDesc.of(VectorApi.MODULE, "DoubleVector");
  private static final ClassDesc VECTOR = ClassDesc.of(VectorApi.MODULE, "Vector");
  static final ClassDesc SPECIES = ClassDesc.of(VectorApi.MODULE, "VectorSpecies");
  static final ClassDesc MASK = ClassDesc.of(VectorApi.MODULE, "VectorMask");
  private static final ClassDesc LONGS = ClassDesc.of(VectorApi.MODULE, "LongVector");
  private static final ClassDesc OPERATORS = ClassDesc.of(VectorApi.MODULE, "VectorOperators");
  private static final ClassDesc BINARY = OPERATORS.nested("Binary");
  private static final ClassDesc ARRAY = ConstantDescs.CD_double.arrayType();

  private final int lanes;

  public SimdDialect(int lanes) {
    this.lanes = lanes;
  }

  public int lanes() {
    return lanes;
  }

  @Override
  public String className() {
    return LoopCode.HOT;
  }

  @Override
  public TypeKind kind() {
    return TypeKind.REFERENCE;
  }

  @Override
  public int passes(int lanes) {
    return 1;
  }

  void species(CodeBuilder code) {
    code.getstatic(DOUBLES, "SPECIES_" + Double.SIZE * lanes, SPECIES);
  }

  @Override
  public void constant(CodeBuilder code, double value) {
    broadcast(code, () -> code.loadConstant(value));
  }

  /** Fills the lanes with the double that {@code value} leaves on the stack. */
  public void broadcast(CodeBuilder code, Runnable value) {
    species(code);
    value.run();
    broadcast(code);
  }

  /** Takes a species and a double from the stack. */
  static CodeBuilder broadcast(CodeBuilder code) {
    return code.invokestatic(
        DOUBLES, "broadcast", MethodTypeDesc.of(DOUBLES, SPECIES, ConstantDescs.CD_double));
  }

  /** Takes two vectors from the stack, and leaves a mask. */
  static CodeBuilder lessThan(CodeBuilder code) {
    return code.invokevirtual(DOUBLES, "lt", MethodTypeDesc.of(MASK, VECTOR));
  }

  /** Takes two vectors and a mask from the stack, whose set lanes choose the second. */
  static CodeBuilder blend(CodeBuilder code) {
    return code.invokevirtual(DOUBLES, "blend", MethodTypeDesc.of(DOUBLES, VECTOR, MASK));
  }

  @Override
  public void load(CodeBuilder code, Place place) {
    species(code);
    place.push(code);
    fromArray(code);
  }

  /** Takes a species, an array and an index from the stack. */
  static CodeBuilder fromArray(CodeBuilder code) {
    return code.invokestatic(
        DOUBLES, "fromArray", MethodTypeDesc.of(DOUBLES, SPECIES, ARRAY, ConstantDescs.CD_int));
  }

  @Override
  public void store(CodeBuilder code, Place place, int local) {
    code.aload(local);
    place.push(code);
    code.invokevirtual(
        DOUBLES,
        "intoArray",
        MethodTypeDesc.of(ConstantDescs.CD_void, ARRAY, ConstantDescs.CD_int));
  }

  @Override
  public void operate(CodeBuilder code, Op op, int[] operands) {
    if (op == Op.IF_LESS) {
      code.aload(operands[3]).aload(operands[2]).aload(operands[0]).aload(operands[1]);
      blend(lessThan(code));
      return;
    }
    for (int operand : operands) {
      code.aload(operand);
    }
    if (op == Op.TO_EXPONENT || op == Op.FROM_EXPONENT) {
      shift(code, op == Op.TO_EXPONENT);
      return;
    }
    String method =
        switch (op) {
          case ADD -> "add";
          case SUBTRACT -> "sub";
          case MULTIPLY -> "mul";
          case DIVIDE -> "div";
          case FMA -> "fma";
          case NEGATE -> "neg";
          case ABS -> "abs";
          case SQRT -> "sqrt";
          case CONSTANT, INPUT, IF_LESS, TO_EXPONENT, FROM_EXPONENT ->
              throw new IllegalArgumentException(op.toString());
        };
    code.invokevirtual(
        DOUBLES,
        method,
        MethodTypeDesc.of(DOUBLES, Collections.nCopies(operands.length - 1, VECTOR)));
  }

  private static void shift(CodeBuilder code, boolean isUp) {
    code.invokevirtual(DOUBLES, "reinterpretAsLongs", MethodTypeDesc.of(LONGS));
    code.getstatic(OPERATORS, isUp ? "LSHL" : "LSHR", BINARY).loadConstant((long) Op.FRACTION_BITS);
    code.invokevirtual(LONGS, "lanewise", MethodTypeDesc.of(LONGS, BINARY, ConstantDescs.CD_long));
    if (!isUp) {
      code.loadConstant(Double.doubleToRawLongBits(0x1p52));
      code.invokevirtual(LONGS, "or", MethodTypeDesc.of(LONGS, ConstantDescs.CD_long));
    }
    code.invokevirtual(LONGS, "reinterpretAsDoubles", MethodTypeDesc.of(DOUBLES));
  }
}
