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
  private static final MethodTypeDesc BINARY =
      ON_LANES.insertParameterTypes(5, PAYLOAD, PAYLOAD, MASK, SUPPORT.nested("BinaryOperation"));
  private static final MethodTypeDesc TERNARY =
      ON_LANES
          .changeReturnType(VECTOR)
          .insertParameterTypes(
              5, VECTOR, VECTOR, VECTOR, MASK, SUPPORT.nested("TernaryOperation"));

  /** Each operation's number in VectorSupport. */
  private static final Map<Op, Integer> NUMBERS =
      Map.of(Op.ADD, 4, Op.SUBTRACT, 5, Op.MULTIPLY, 6, Op.DIVIDE, 7, Op.FMA, 13);

  private IntrinsicDialect(int lanes) {
    super(lanes);
  }

  /** The quickest dialect to compile. Without the launcher's export, that is the API itself. */
  public static Dialect orApi(int lanes) {
    return VectorApi.exportsIntrinsics() ? new IntrinsicDialect(lanes) : new SimdDialect(lanes);
  }

  /** The parent of the intrinsics' last arguments. */
  static class Fallback {}

  /** What the generated code reads by name. */
  static final class Constants {
    static final long HEADER_BYTES = VectorApi.arrayHeaderBytes();
    static final Class<?> TYPE_2 = VectorApi.type(2);
    static final Class<?> TYPE_4 = VectorApi.type(4);
    static final Class<?> TYPE_8 = VectorApi.type(8);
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
              code.aload(4).checkcast(SPECIES);
              SimdDialect.fromArray(place(code)).areturn();
            });
    static final Object STORE =
        implement(
            "StoreVectorOperation",
            "store",
            MethodTypeDesc.of(CD_void, CD_Object, CD_long, PAYLOAD),
            code -> {
              code.aload(4).checkcast(DOUBLES).astore(4);
              new SimdDialect(0).store(code, () -> place(code), 4);
              code.return_();
            });

    private Constants() {}

    private static CodeBuilder place(CodeBuilder code) {
      return code.aload(1).checkcast(CD_double.arrayType()).lload(2).l2i();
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

  private CodeBuilder type(CodeBuilder code) {
    return code.getstatic(CONSTANTS, "TYPE_" + lanes(), CD_Class);
  }

  /** Pushes the vector's kind, its array, its offset in bytes, and that it is no segment's. */
  private void memory(CodeBuilder code, Runnable address) {
    type(code).getstatic(ConstantDescs.CD_Double, "TYPE", CD_Class).loadConstant(lanes());
    address.run();
    code.i2l().loadConstant(3).lshl().loadConstant(Constants.HEADER_BYTES).ladd().iconst_0();
  }

  @Override
  public void load(CodeBuilder code, Runnable address) {
    memory(code, address);
    address.run();
    species(code.i2l());
    code.checkcast(ANY_SPECIES)
        .getstatic(CONSTANTS, "LOAD", CD_Object)
        .invokestatic(SUPPORT, "load", LOAD)
        .checkcast(DOUBLES);
  }

  @Override
  public void store(CodeBuilder code, Runnable address, int local) {
    memory(code, address);
    code.aload(local);
    address.run();
    code.i2l().getstatic(CONSTANTS, "STORE", CD_Object).invokestatic(SUPPORT, "store", STORE);
  }

  @Override
  public void operate(CodeBuilder code, Op op, int[] operands) {
    Integer number = NUMBERS.get(op);
    if (number == null) {
      super.operate(code, op, operands);
      return;
    }
    type(code.loadConstant(number)).aconst_null();
    code.getstatic(ConstantDescs.CD_Double, "TYPE", CD_Class).loadConstant(lanes());
    for (int operand : operands) {
      code.aload(operand);
    }
    code.aconst_null().getstatic(CONSTANTS, op.name(), CD_Object);
    code.invokestatic(
            SUPPORT, op == Op.FMA ? "ternaryOp" : "binaryOp", op == Op.FMA ? TERNARY : BINARY)
        .checkcast(DOUBLES);
  }
}
