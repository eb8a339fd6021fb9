package rankine.device.gpu.cuda;

import java.lang.foreign.Arena;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A driver whose kernels and copies do nothing. With it, the start-up archive learns the host's
 * side of a GPU's run on a machine that has none.
 */
final class IdleCalls implements InvocationHandler {
  private static final long BYTES = 1L << 36;

  private static final Map<Integer, Integer> ATTRIBUTES =
      Map.of(
          CudaCalls.MULTIPROCESSOR_COUNT,
          2,
          CudaCalls.COMPUTE_CAPABILITY_MAJOR,
          9,
          CudaCalls.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
          1 << 17);

  private IdleCalls() {}

  static <T> T of(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            IdleCalls.class.getClassLoader(), new Class<?>[] {type}, new IdleCalls()));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
    Class<?> type = method.getReturnType();
    return switch (method.getName()) {
      case "access" -> "no driver";
      case "deviceCount", "residentBlocks" -> 1;
      case "attribute" -> ATTRIBUTES.getOrDefault((Integer) arguments[1], 0);
      case "uuid" -> new byte[2 * Long.BYTES];
      case "totalBytes" -> BYTES;
      case "freeMemory" -> new CudaCalls.FreeMemory(BYTES, BYTES);
      case "allocatePinned" -> Arena.global().allocate((Long) arguments[0]).address();
      default ->
          type == void.class
              ? null
              : type.isInterface() ? of(type) : Array.get(Array.newInstance(type, 1), 0);
    };
  }
}
