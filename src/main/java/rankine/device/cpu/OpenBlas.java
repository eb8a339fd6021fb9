package rankine.device.cpu;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;
import rankine.device.Precision;
import rankine.device.dense.Product;
import rankine.support.BadInputException;
import rankine.support.Text;
import rankine.support.ffi.CFunction;
import rankine.support.ffi.NativeLibrary;
import rankine.support.host.Host;
import rankine.support.threads.Background;

/** OpenBLAS's dgemm and sgemm, with 32-bit or 64-bit indices. */
public final class OpenBlas {
  private static final int COLUMN_MAJOR = 102;
  private static final int AS_STORED = 111;
  private static final int TRANSPOSED = 112;

  private final NativeLibrary library;
  private final String suffix;
  private final String configuration;
  private final MethodHandle doubles;
  private final MethodHandle floats;
  private final CFunction setThreads;

  private OpenBlas(NativeLibrary library) {
    this.library = library;
    suffix = library.has("cblas_dgemm64_") ? "64_" : "";
    if (!library.has("openblas_get_config" + suffix) || !library.has("cblas_dgemm" + suffix)) {
      throw new BadInputException(
          library.name()
              + " is not OpenBLAS with its C interface. Correct RANKINE_BLAS, or use --kernel vector.");
    }
    configuration = String.join(" ", Text.words(library.describe("openblas_get_config" + suffix)));
    doubles = gemm("cblas_dgemm", ValueLayout.JAVA_DOUBLE);
    floats = gemm("cblas_sgemm", ValueLayout.JAVA_FLOAT);
    setThreads = library.function("openblas_set_num_threads" + suffix);
  }

  /** The library that RANKINE_BLAS names, or else the system's, if it has one. */
  public static Optional<OpenBlas> find() {
    Optional<String> named = Host.variable("RANKINE_BLAS");
    Optional<NativeLibrary> library =
        NativeLibrary.open(
            named
                .map(List::of)
                .orElse(
                    List.of(
                        "libopenblas.so.0",
                        "libopenblas.so",
                        "libopenblas64.so.0",
                        "libopenblas64_.so.0")));
    if (named.isPresent() && library.isEmpty()) {
      throw new BadInputException(
          "RANKINE_BLAS is '"
              + named.get()
              + "', which does not load. Name a libopenblas.so, or unset it.");
    }
    return library.map(OpenBlas::new);
  }

  private boolean hasWideIndices() {
    return configuration.contains("USE64BITINT");
  }

  private MethodHandle gemm(String name, ValueLayout real) {
    ValueLayout flag = ValueLayout.JAVA_INT;
    ValueLayout index = hasWideIndices() ? ValueLayout.JAVA_LONG : ValueLayout.JAVA_INT;
    ValueLayout pointer = ValueLayout.ADDRESS;
    MethodHandle function =
        library.function(
            name + suffix,
            FunctionDescriptor.ofVoid(
                flag, flag, flag, index, index, index, real, pointer, index, pointer, index, real,
                pointer, index));
    // Whatever the widths, callers pass longs and doubles.
    MethodType type = function.type();
    for (int i = 3; i < type.parameterCount(); i++) {
      Class<?> given = type.parameterType(i);
      type =
          type.changeParameterType(
              i, given == int.class ? long.class : given == float.class ? double.class : given);
    }
    return MethodHandles.explicitCastArguments(function, type);
  }

  public String describe() {
    return configuration;
  }

  /** Holds for the whole process, other callers of the library included. */
  public void useThreads(int threads) {
    setThreads.call(threads);
  }

  void multiply(Product product) {
    product.inPieces(hasWideIndices() ? 1L << 60 : Integer.MAX_VALUE, this::call);
  }

  private void call(Product p) {
    int formOfA = p.transposeA() ? TRANSPOSED : AS_STORED;
    int formOfB = p.transposeB() ? TRANSPOSED : AS_STORED;
    try {
      (p.c().precision() == Precision.DOUBLE ? doubles : floats)
          .invokeExact(
              COLUMN_MAJOR,
              formOfA,
              formOfB,
              p.m(),
              p.n(),
              p.k(),
              p.alpha(),
              p.a().memory(),
              p.a().leading(),
              p.b().memory(),
              p.b().leading(),
              p.beta(),
              p.c().memory(),
              p.c().leading());
    } catch (Throwable e) {
      throw Background.unchecked(e);
    }
  }
}
