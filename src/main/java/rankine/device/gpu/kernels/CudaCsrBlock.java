package rankine.device.gpu.kernels;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import jcuda.Pointer;
import jcuda.cudaDataType;
import jcuda.driver.CUdeviceptr;
import jcuda.jcusparse.JCusparse;
import jcuda.jcusparse.cusparseDnVecDescr;
import jcuda.jcusparse.cusparseHandle;
import jcuda.jcusparse.cusparseIndexBase;
import jcuda.jcusparse.cusparseIndexType;
import jcuda.jcusparse.cusparseOperation;
import jcuda.jcusparse.cusparseSpMVAlg;
import jcuda.jcusparse.cusparseSpMatDescr;
import jcuda.jcusparse.cusparseStatus;
import jcuda.runtime.cudaStream_t;
import org.jspecify.annotations.Nullable;
import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.DoubleArray;
import rankine.device.dense.Product;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaArray;
import rankine.device.gpu.cuda.CudaMemory;
import rankine.device.gpu.cuda.CusparseSearch;
import rankine.device.gpu.cuda.Driver;
import rankine.support.RunFailedException;
import rankine.support.ffi.NativeLibrary;

/** Compressed rows on a GPU, multiplied by cuSPARSE on the device's stream. */
public final class CudaCsrBlock implements CsrBlock {
  private static final int DOUBLE = cudaDataType.CUDA_R_64F;
  private static final int INDEX = cusparseIndexType.CUSPARSE_INDEX_32I;
  private static final int ALGORITHM = cusparseSpMVAlg.CUSPARSE_SPMV_ALG_DEFAULT;
  private static final String PREPROCESS = "cusparseSpMV_preprocess";
  private static @Nullable NativeLibrary loaded;

  private final NativeLibrary library;
  private final cusparseHandle handle = new cusparseHandle();
  private final Pointer one = constant(1);
  private final Pointer zero = constant(0);
  private final List<Runnable> cleanups = new ArrayList<>();
  private final CudaMemory memory;
  private final int rows;
  private final int columns;
  private final Pointer starts;
  private final Pointer indices;
  private final CudaArray values;
  private final Product product;

  CudaCsrBlock(CudaDevice device, CsrPattern pattern) {
    library = load(device);
    memory = device.memory();
    rows = pattern.rows();
    columns = pattern.columns();
    starts = upload(pattern.starts());
    indices = upload(pattern.indices());
    values = memory.doubles(pattern.entries());
    check(JCusparse.cusparseCreate(handle));
    cleanups.add(() -> JCusparse.cusparseDestroy(handle));
    check(JCusparse.cusparseSetStream(handle, new cudaStream_t(device.stream())));
    product = prepare(cusparseOperation.CUSPARSE_OPERATION_NON_TRANSPOSE, columns, rows);
  }

  /** Opens cuSPARSE first, so that the bindings find it outside the loader's path too. */
  private static synchronized NativeLibrary load(CudaDevice device) {
    if (loaded == null) {
      NativeLibrary cusparse =
          CusparseSearch.open(Driver.version() / 1000, Driver.capability(device.number()));
      Driver.loadBindings("JCusparse", () -> JCusparse.setExceptionsEnabled(false));
      loaded = cusparse;
    }
    return loaded;
  }

  private static Pointer constant(double value) {
    return Pointer.to(
        ByteBuffer.allocateDirect(Double.BYTES).order(ByteOrder.nativeOrder()).putDouble(0, value));
  }

  public static void check(int status) {
    if (status != cusparseStatus.CUSPARSE_STATUS_SUCCESS) {
      throw new RunFailedException(
          "cuSPARSE reported "
              + cusparseStatus.stringFor(status)
              + ". Check the GPU and its free memory with nvidia-smi, or use -d cpu.");
    }
  }

  private Pointer upload(int[] numbers) {
    CUdeviceptr pointer = memory.doubles(Math.ceilDiv(numbers.length, 2)).pointer();
    memory.upload(pointer, MemorySegment.ofArray(numbers));
    return pointer;
  }

  private static CUdeviceptr pointer(DoubleArray array, long at) {
    return ((CudaArray) array).pointer().withByteOffset(Double.BYTES * at);
  }

  /** A descriptor of a dense vector, which each product points to its own data. */
  private cusparseDnVecDescr vector(int length) {
    cusparseDnVecDescr vector = new cusparseDnVecDescr();
    check(JCusparse.cusparseCreateDnVec(vector, length, values.pointer(), DOUBLE));
    cleanups.add(() -> JCusparse.cusparseDestroyDnVec(vector.asConst()));
    return vector;
  }

  private Product prepare(int operation, int inputs, int outputs) {
    if (values.length() == 0) {
      return (_, _, y, yAt) -> memory.clear(pointer(y, yAt), (long) Double.BYTES * outputs);
    }
    cusparseSpMatDescr created = new cusparseSpMatDescr();
    check(
        JCusparse.cusparseCreateCsr(
            created,
            rows,
            columns,
            values.length(),
            starts,
            indices,
            values.pointer(),
            INDEX,
            INDEX,
            cusparseIndexBase.CUSPARSE_INDEX_BASE_ZERO,
            DOUBLE));
    var matrix = created.asConst();
    cleanups.add(() -> JCusparse.cusparseDestroySpMat(matrix));
    cusparseDnVecDescr in = vector(inputs);
    cusparseDnVecDescr out = vector(outputs);
    long[] bytes = {0};
    check(
        JCusparse.cusparseSpMV_bufferSize(
            handle, operation, one, matrix, in.asConst(), zero, out, DOUBLE, ALGORITHM, bytes));
    CudaArray work = memory.doubles(Math.ceilDiv(bytes[0], Double.BYTES));
    // Since CUDA 12.4 the entries can be dealt to the blocks once. JCusparse lacks the call.
    if (operation == cusparseOperation.CUSPARSE_OPERATION_NON_TRANSPOSE
        && library.has(PREPROCESS)) {
      try (Arena arena = Arena.ofConfined()) {
        check(
            library.call(
                PREPROCESS,
                Driver.address(handle),
                operation,
                arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 1),
                Driver.address(created),
                Driver.address(in),
                arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 0),
                Driver.address(out),
                DOUBLE,
                ALGORITHM,
                work.address()));
      }
    }
    return (x, xAt, y, yAt) -> {
      check(JCusparse.cusparseDnVecSetValues(in, pointer(x, xAt)));
      check(JCusparse.cusparseDnVecSetValues(out, pointer(y, yAt)));
      check(
          JCusparse.cusparseSpMV(
              handle,
              operation,
              one,
              matrix,
              in.asConst(),
              zero,
              out,
              DOUBLE,
              ALGORITHM,
              work.pointer()));
    };
  }

  @Override
  public DoubleArray values() {
    return values;
  }

  @Override
  public Product product() {
    return product;
  }

  @Override
  public Product transposeProduct() {
    return prepare(cusparseOperation.CUSPARSE_OPERATION_TRANSPOSE, rows, columns);
  }

  @Override
  public void close() {
    cleanups.reversed().forEach(Runnable::run);
    cleanups.clear();
  }
}
