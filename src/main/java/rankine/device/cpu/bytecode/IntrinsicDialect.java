package rankine.device.cpu.bytecode;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import rankine.device.expr.Op;

/**
 * The intrinsics of Java 25 in which the Vector API's methods end. Above each lie some fifteen
 * methods, whose inlining is over half of the JIT compiler's work on a loop. An intrinsic's last
 * argument does its work until the loop is compiled, and here calls the Vector API.
 */
public final class IntrinsicDialect extends SimdDialect {
  private static final ClassDesc SUPPORT = ClassDesc.of(VectorApi.INTRINSICS, "VectorSupport");
  private static final ClassDesc PAYLOAD = SUPPORT.nested("VectorPayload");
  private static final ClassDesc VECTOR = SUPPORT.nested("Vector");
  private static final ClassDesc MASK = SUPPORT.nested("VectorMask");
  private static final ClassDesc ANY_SPECIES = SUPPORT.nested("VectorSpecies");

  private static final ClassDesc CONSTANTS = ClassDesc.of(Constants.class.getName());

  private static final MethodTypeDesc MEMORY =
      MethodTypeDesc.of(PAYLOAD, CD_Class, CD_Class, CD_int, CD_Object, CD_long, CD_boolean);
  private static final MethodTypeDesc LOAD =
      MEMORY.insertParameterTypes(
          6, CD_Object, CD_long, ANY_SPECIES, SUPPORT.nested("LoadOperation"));
  private static final MethodTypeDesc STORE =
      MEMORY
          .changeReturnType(CD_void)
          .insertParameterTypes(
              6, PAYLOAD, CD_Object, CD_long, SUPPORT.nested("StoreVectorOperation"));
  private static final MethodTypeDesc ON_LANES =
      MethodTypeDesc.of(PAYLOAD, CD_int, CD_Class, CD_Class, CD_Class, CD_int);
  private static final MethodTypeDesc UNARY =
      ON_LANES
          .changeReturnType(VECTOR)
          .insertParameterTypes(5, VECTOR, MASK, SUPPORT.nested("UnaryOperation"));
  private static final MethodTypeDesc BINARY =
      ON_LANES.insertParameterTypes(5, PAYLOAD, PAYLOAD, MASK, SUPPORT.nested("BinaryOperation"));
  private static final MethodTypeDesc TERNARY =
      ON_LANES
          .changeReturnType(VECTOR)
          .insertParameterTypes(
              5, VECTOR, VECTOR, VECTOR, MASK, SUPPORT.nested("TernaryOperation"));
  private static final MethodTypeDesc COMPARE =
      ON_LANES
          .changeReturnType(MASK)
          .insertParameterTypes(5, VECTOR, VECTOR, MASK, SUPPORT.nested("VectorCompareOp"));
  private static final MethodTypeDesc BLEND =
      MethodTypeDesc.of(
          VECTOR,
          CD_Class,
          CD_Class,
          CD_Class,
          CD_int,
          VECTOR,
          VECTOR,
          MASK,
          SUPPORT.nested("VectorBlendOp"));
  private static final MethodTypeDesc BROADCAST =
      MethodTypeDesc.of(
          PAYLOAD,
          CD_Class,
          CD_Class,
          CD_int,
          CD_long,
          CD_int,
          ANY_SPECIES,
          SUPPORT.nested("FromBitsCoercedOperation"));

  /** Each operation's number in VectorSupport. */
  private static final Map<Op, Integer> NUMBERS =
      Map.of(
          Op.ABS,
          0,
          Op.NEGATE,
          1,
          Op.SQRT,
          2,
          Op.ADD,
          4,
          Op.SUBTRACT,
          5,
          Op.MULTIPLY,
          6,
          Op.DIVIDE,
          7,
          Op.FMA,
          13);

  private static final int LESS_THAN = 3;

  private IntrinsicDialect(int lanes) {
    super(lanes);
  }

  /** The quickest dialect to compile. Without the launcher's export, that is the API itself. */
  public static Dialect orApi(int lanes) {
    if (!VectorApi.exportsIntrinsics()) {
      return lanes == 1 ? new ScalarDialect() : new SimdDialect(lanes);
    }
    return lanes == 1 ? new UncheckedDialect() : new IntrinsicDialect(lanes);
  }

  /** The parent of the intrinsics' last arguments. */
  static class Fallback {}

  /** What the generated code reads by name. */
  static final class Constants {
    static final Class<?> TYPE_2 = VectorApi.type(2);
    static final Class<?> TYPE_4 = VectorApi.type(4);
    static final Class<?> TYPE_8 = VectorApi.type(8);
    static final Class<?> MASK_2 = VectorApi.maskType(2);
    static final Class<?> MASK_4 = VectorApi.maskType(4);
    static final Class<?> MASK_8 = VectorApi.maskType(8);
    static final Object ABS = operation(Op.ABS, "UnaryOperation", VECTOR, 1);
    static final Object NEGATE = operation(Op.NEGATE, "UnaryOperation", VECTOR, 1);
    static final Object SQRT = operation(Op.SQRT, "UnaryOperation", VECTOR, 1);
    static final Object COMPARE =
        implement(
            "VectorCompareOp",
            "apply",
            MethodTypeDesc.of(MASK, CD_int, VECTOR, VECTOR, MASK),
            code ->
                lessThan(code.aload(2).checkcast(DOUBLES).aload(3).checkcast(DOUBLES)).areturn());
    static final Object BLEND =
        implement(
            "VectorBlendOp",
            "apply",
            MethodTypeDesc.of(VECTOR, VECTOR, VECTOR, MASK),
            code ->
                blend(
                        code.aload(1)
                            .checkcast(DOUBLES)
                            .aload(2)
                            .checkcast(DOUBLES)
                            .aload(3)
                            .checkcast(SimdDialect.MASK))
                    .areturn());
    static final Object BROADCAST =
        implement(
            "FromBitsCoercedOperation",
            "fromBits",
            MethodTypeDesc.of(PAYLOAD, CD_long, ANY_SPECIES),
            code -> {
              code.aload(3).checkcast(SPECIES).lload(1);
              code.invokestatic(
                  ConstantDescs.CD_Double,
                  "longBitsToDouble",
                  MethodTypeDesc.of(CD_double, CD_long));
              broadcast(code).areturn();
            });
    static final Object ADD = operation(Op.ADD, "BinaryOperation", PAYLOAD, 2);
    static final Object SUBTRACT = operation(Op.SUBTRACT, "BinaryOperation", PAYLOAD, 2);
    static final Object MULTIPLY = operation(Op.MULTIPLY, "BinaryOperation", PAYLOAD, 2);
    static final Object DIVIDE = operation(Op.DIVIDE, "BinaryOperation", PAYLOAD, 2);
    static final Object FMA = operation(Op.FMA, "TernaryOperation", VECTOR, 3);
    static final Object LOAD =
        implement(
            "LoadOperation",
            "load",
            MethodTypeDesc.of(PAYLOAD, CD_Object, CD_long, ANY_SPECIES),
            code -> {
              Place place = place(code);
              SimdDialect.fromArray(place.push(code.aload(4).checkcast(SPECIES))).areturn();
            });
    static final Object STORE =
        implement(
            "StoreVectorOperation",
            "store",
            MethodTypeDesc.of(CD_void, CD_Object, CD_long, PAYLOAD),
            code -> {
              code.aload(4).checkcast(DOUBLES).astore(4);
              new SimdDialect(0).store(code, place(code), 4);
              code.return_();
            });

    private Constants() {}

    /** Turns the first two arguments into an array and an index. */
    private static Place place(CodeBuilder code) {
      code.aload(1).checkcast(CD_double.arrayType()).astore(1);
      code.lload(2)
          .loadConstant(VectorApi.HEADER_BYTES)
          .lsub()
          .loadConstant(3)
          .lshr()
          .l2i()
          .istore(2);
      return new Place(1, 2, 0);
    }

    private static Object operation(Op op, String kind, ClassDesc operand, int count) {
      return implement(
          kind,
          "apply",
          MethodTypeDesc.of(operand, Collections.nCopies(count, operand))
              .insertParameterTypes(count, MASK),
          code -> {
            int[] locals = IntStream.rangeClosed(1, count).toArray();
            for (int local : locals) {
              code.aload(local).checkcast(DOUBLES).astore(local);
            }
            new SimdDialect(0).operate(code, op, locals);
            code.areturn();
          });
    }

    private static Object implement(
        String kind, String method, MethodTypeDesc type, Consumer<CodeBuilder> body) {
      return GeneratedKernel.load(
          Fallback.class,
          GeneratedKernel.print(
              Fallback.class, List.of(SUPPORT.nested(kind)), kind, method, type, body));
    }
  }

  @Override
  public boolean countsBytes() {
    return true;
  }

  private CodeBuilder type(CodeBuilder code) {
    return code.getstatic(CONSTANTS, "TYPE_" + lanes(), CD_Class);
  }

  private CodeBuilder lanesOfDoubles(CodeBuilder code) {
    return code.getstatic(ConstantDescs.CD_Double, "TYPE", CD_Class).loadConstant(lanes());
  }

  private CodeBuilder masked(CodeBuilder code) {
    return lanesOfDoubles(type(code).getstatic(CONSTANTS, "MASK_" + lanes(), CD_Class));
  }

  /**
   * The intrinsic takes three times the bytes, and only the JVM options let a method pass 8,000.
   */
  @Override
  public void constant(CodeBuilder code, double value) {
    if (!LoopCode.EAGER) {
      super.constant(code, value);
      return;
    }
    species(lanesOfDoubles(type(code)).loadConstant(Double.doubleToRawLongBits(value)).iconst_0());
    code.checkcast(ANY_SPECIES).getstatic(CONSTANTS, "BROADCAST", CD_Object);
    code.invokestatic(SUPPORT, "fromBitsCoerced", BROADCAST).checkcast(DOUBLES);
  }

  /** Pushes the vector's kind, its array, its offset in bytes, and that it is no segment's. */
  private CodeBuilder memory(CodeBuilder code, Place place) {
    return place.pushInBytes(lanesOfDoubles(type(code))).iconst_0();
  }

  @Override
  public void load(CodeBuilder code, Place place) {
    species(place.pushInBytes(memory(code, place)));
    code.checkcast(ANY_SPECIES)
        .getstatic(CONSTANTS, "LOAD", CD_Object)
        .invokestatic(SUPPORT, "load", LOAD)
        .checkcast(DOUBLES);
  }

  @Override
  public void store(CodeBuilder code, Place place, int local) {
    place.pushInBytes(memory(code, place).aload(local));
    code.getstatic(CONSTANTS, "STORE", CD_Object).invokestatic(SUPPORT, "store", STORE);
  }

  @Override
  public void operate(CodeBuilder code, Op op, int[] operands) {
    Integer number = NUMBERS.get(op);
    if (op == Op.IF_LESS) {
      masked(code).aload(operands[3]).aload(operands[2]);
      masked(code.loadConstant(LESS_THAN)).aload(operands[0]).aload(operands[1]).aconst_null();
      code.getstatic(CONSTANTS, "COMPARE", CD_Object).invokestatic(SUPPORT, "compare", COMPARE);
      code.getstatic(CONSTANTS, "BLEND", CD_Object)
          .invokestatic(SUPPORT, "blend", BLEND)
          .checkcast(DOUBLES);
    } else if (number == null) {
      super.operate(code, op, operands);
    } else {
      lanesOfDoubles(type(code.loadConstant(number)).aconst_null());
      for (int operand : operands) {
        code.aload(operand);
      }
      code.aconst_null().getstatic(CONSTANTS, op.name(), CD_Object);
      switch (operands.length) {
        case 1 -> code.invokestatic(SUPPORT, "unaryOp", UNARY);
        case 2 -> code.invokestatic(SUPPORT, "binaryOp", BINARY);
        default -> code.invokestatic(SUPPORT, "ternaryOp", TERNARY);
      }
      code.checkcast(DOUBLES);
    }
  }
}
