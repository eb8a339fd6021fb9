package rankine.device.gpu.cuda;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUresult;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.ffi.NativeLibrary;
import rankine.support.threads.Background;

/** Loads the CUDA driver, and turns its status codes into messages. */
public final class Driver {
  private static final String USE_CPU = ", or use -d cpu.";
  private static @Nullable Background<Integer> loading;

  private Driver() {}

  /** The number of visible GPUs, at least 1. Loading starts at the first call. */
  public static synchronized Background<Integer> visibleGpus() {
    if (loading == null) {
      loading = new Background<>("cuda driver", Driver::load);
    }
    return loading;
  }

  /** JCuda's native half is built for one kind of processor. */
  static void checkProcessor(String architecture) {
    if (!architecture.matches("amd64|x86_64")) {
      throw new BadInputException(
          "-d cuda needs an x86-64 processor, as JCuda has no native library for this "
              + architecture
              + ". Run on an x86-64 node"
              + USE_CPU);
    }
  }

  private static int load() {
    checkProcessor(System.getProperty("os.arch"));
    if (NativeLibrary.open(List.of("libcuda.so.1")).isEmpty()) {
      throw new BadInputException(
          "-d cuda needs the NVIDIA driver, and libcuda.so.1 was not found. Run on a machine with a GPU and its driver"
              + USE_CPU);
    }
    loadBindings("JCuda", () -> JCudaDriver.setExceptionsEnabled(false));
    int status = JCudaDriver.cuInit(0);
    int[] count = {0};
    if (status != CUresult.CUDA_SUCCESS
        || JCudaDriver.cuDeviceGetCount(count) != CUresult.CUDA_SUCCESS
        || count[0] == 0) {
      throw new BadInputException(
          "-d cuda found no usable GPU ("
              + CUresult.stringFor(status)
              + "). Check nvidia-smi and CUDA_VISIBLE_DEVICES"
              + USE_CPU);
    }
    if (version() < 12000) {
      throw new BadInputException(
          "-d cuda needs a driver for CUDA 12 or 13, and this one is older. Update it" + USE_CPU);
    }
    return count[0];
  }

  /**
   * JCuda unpacks its library under a fixed name in the temporary folder, where ranks and users
   * would read each other's half-written copies. So it is given a private folder for that moment.
   */
  public static void loadBindings(String name, Runnable firstCall) {
    String temporary = System.getProperty("java.io.tmpdir");
    try {
      Path folder = Files.createTempDirectory("rankine-jcuda");
      try {
        System.setProperty("java.io.tmpdir", folder.toString());
        firstCall.run();
      } finally {
        System.setProperty("java.io.tmpdir", temporary);
        try (Stream<Path> files = Files.walk(folder)) {
          for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(file);
          }
        }
      }
    } catch (IOException | LinkageError e) {
      throw new BadInputException(
          name
              + " did not load. It needs Linux, and "
              + temporary
              + " must be writable and allow programs; name another folder with"
              + " RANKINE_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER"
              + USE_CPU,
          e);
    }
  }

  /** 1000 × major + 10 × minor of the newest CUDA that the driver supports. */
  public static int version() {
    int[] version = {0};
    check(JCudaDriver.cuDriverGetVersion(version));
    return version[0];
  }

  /** The handle of a GPU. */
  public static CUdevice device(int number) {
    CUdevice device = new CUdevice();
    check(JCudaDriver.cuDeviceGet(device, number));
    return device;
  }

  public static int attribute(int number, int which) {
    int[] value = {0};
    check(JCudaDriver.cuDeviceGetAttribute(value, which, device(number)));
    return value[0];
  }

  /** 10 × major + minor of a GPU's compute capability. */
  public static int capability(int number) {
    return 10 * attribute(number, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + attribute(number, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  public static String name(int number) {
    byte[] name = new byte[256];
    check(JCudaDriver.cuDeviceGetName(name, name.length, device(number)));
    return MemorySegment.ofArray(name).getString(0);
  }

  public static String uuid(int number) {
    CUuuid uuid = new CUuuid();
    check(JCudaDriver.cuDeviceGetUuid(uuid, device(number)));
    ByteBuffer bytes = ByteBuffer.wrap(uuid.bytes);
    return "GPU-" + new UUID(bytes.getLong(), bytes.getLong());
  }

  public static void check(int status) {
    if (status != CUresult.CUDA_SUCCESS) {
      throw new RunFailedException(
          "the CUDA driver reported "
              + CUresult.stringFor(status)
              + ". Check the GPU with nvidia-smi"
              + USE_CPU);
    }
  }

  /** The address or handle that JCuda keeps in an object. */
  public static long address(jcuda.NativePointerObject object) {
    return new Handle(object).value();
  }

  /** JCuda shows native addresses only to subclasses. */
  private static final class Handle extends jcuda.NativePointerObject {
    Handle(jcuda.NativePointerObject object) {
      super(object);
    }

    long value() {
      return getNativePointer();
    }
  }
}
