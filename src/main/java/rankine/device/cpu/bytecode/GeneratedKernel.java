package rankine.device.cpu.bytecode;

import com.sun.management.ThreadMXBean;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import rankine.support.RunFailedException;

/** A class with one generated method, {@code run}, which overrides that of an abstract parent. */
public final class GeneratedKernel {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private GeneratedKernel() {}

  /**
   * The JVM options send a class whose name begins with SimdLoop to the optimising compiler early.
   */
  static byte[] print(
      Class<?> parent, String name, MethodTypeDesc run, Consumer<CodeBuilder> body) {
    return print(parent, List.of(), name, "run", run, body);
  }

  static byte[] print(
      Class<?> parent,
      List<ClassDesc> interfaces,
      String name,
      String method,
      MethodTypeDesc signature,
      Consumer<CodeBuilder> body) {
    ClassDesc superclass = ClassDesc.of(parent.getName());
    return ClassFile.of()
        .build(
            ClassDesc.of(parent.getPackageName(), name),
            type ->
                type.withSuperclass(superclass)
                    .withInterfaceSymbols(interfaces)
                    .withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL)
                    .withMethodBody(
                        ConstantDescs.INIT_NAME,
                        ConstantDescs.MTD_void,
                        ClassFile.ACC_PUBLIC,
                        code -> constructor(code, superclass))
                    .withMethodBody(method, signature, ClassFile.ACC_PUBLIC, body));
  }

  public static <T> T load(
      Class<T> parent, String name, MethodTypeDesc run, Consumer<CodeBuilder> body) {
    return load(parent, print(parent, name, run, body));
  }

  static <T> T load(Class<T> parent, byte[] bytes) {
    try {
      Class<?> loaded =
          MethodHandles.privateLookupIn(parent, MethodHandles.lookup())
              .defineHiddenClass(bytes, true)
              .lookupClass();
      return parent.cast(loaded.getDeclaredConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a generated " + parent.getSimpleName() + " did not load", e);
    }
  }

  private static void constructor(CodeBuilder code, ClassDesc superclass) {
    code.aload(0)
        .invokespecial(superclass, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
        .return_();
  }

  /** Like {@link #compiles}, for code that has no scalar form to stay on. */
  public static void warmUp(IntConsumer exercise) {
    if (!compiles(
        call -> {
          exercise.accept(call);
          return true;
        },
        () -> false)) {
      throw new RunFailedException(
          "this JVM did not compile the SIMD code of a matrix product. Use HotSpot with its C2 compiler enabled, or --simd-lanes 1.");
    }
  }

  /**
   * Repeats a numbered call until it allocates nothing: until the optimising compiler has been over
   * it, Vector API code makes an object of every vector. The calls must take every branch, or its
   * first use would discard the compiled code.
   *
   * @param exercise says whether the call used any vector
   */
  static boolean compiles(IntPredicate exercise, BooleanSupplier stop) {
    ThreadMXBean meter = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long start = System.nanoTime();
    for (int call = 0;
        !stop.getAsBoolean() && System.nanoTime() - start < PATIENCE.toNanos();
        call++) {
      long before = meter.getCurrentThreadAllocatedBytes();
      if (exercise.test(call) && meter.getCurrentThreadAllocatedBytes() == before) {
        return true;
      }
    }
    return false;
  }
}
