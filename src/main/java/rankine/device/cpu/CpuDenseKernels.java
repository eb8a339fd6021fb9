package rankine.device.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import rankine.device.Precision;
import rankine.device.cpu.kernels.dense.PackedProduct;
import rankine.device.dense.Allocation;
import rankine.device.dense.Block;
import rankine.device.dense.DenseKernels;
import rankine.device.dense.HostBlocks;
import rankine.device.dense.HostMemory;
import rankine.device.dense.MemoryLedger;
import rankine.device.dense.Product;
import rankine.support.threads.Background;
import rankine.support.threads.Team;

/** Large products on the host, by OpenBLAS or by the generated SIMD kernel. */
public final class CpuDenseKernels implements DenseKernels {
  /** Multiply-adds that take long enough to be worth a thread of their own. */
  private static final double WORTH_OVERLAPPING = 5e7;

  private static final long GRAIN = 1 << 20;
  private static final long FIRST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 2_000_000;

  private final Team team;
  private final Simd simd;
  private final MemoryLedger ledger;
  private final @Nullable OpenBlas blas;
  private final List<PackedProduct> workers = new ArrayList<>();
  private Runnable cancelPanels = () -> {};

  /** Kernels for one precision. Without {@code blas}, they use the generated code. */
  public CpuDenseKernels(CpuDevice device, MemoryLedger ledger, Optional<OpenBlas> blas) {
    team = device.team();
    simd = device.matrixSimd();
    this.ledger = ledger;
    this.blas = blas.orElse(null);
    blas.ifPresent(library -> library.useThreads(team.size()));
  }

  /** An allowance for the panels that either kernel packs for a product of that size. */
  public static double packingBytes(Precision precision, int threads, long m, long n, long k) {
    double columns = (double) Math.max(Math.min(n, 12288L * threads), threads * Math.min(n, 1024));
    return precision.bytes()
        * (Math.min(k, 512) + 16.0)
        * (columns + threads * (Math.min(m, 768) + 128.0));
  }

  @Override
  public String describe() {
    return blas != null ? blas.describe() : "Vector API kernel, " + simd.describe();
  }

  @Override
  public Allocation allocate(long bytes) {
    return HostMemory.allocate(ledger, bytes);
  }

  /**
   * MPI moves data only while it is called, and only this thread may call it: another multiplies.
   */
  @Override
  public void multiply(Product product, BooleanSupplier messages) {
    if (product.multiplyAdds() < WORTH_OVERLAPPING || messages.getAsBoolean()) {
      multiply(product);
      return;
    }
    Thread caller = Thread.currentThread();
    Background<Product> work =
        new Background<>(
            "product",
            () -> {
              multiply(product);
              LockSupport.unpark(caller);
              return product;
            });
    for (long pause = FIRST_PAUSE_NANOS;
        !work.isDone() && !messages.getAsBoolean();
        pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
      LockSupport.parkNanos(pause);
    }
    work.get();
  }

  private void multiply(Product product) {
    if (blas != null) {
      blas.multiply(product);
      return;
    }
    if (product.beta() != 1) {
      combine(0, product.c(), product.beta(), product.c());
    }
    int parts = team.partsFor((long) product.multiplyAdds(), GRAIN);
    while (workers.size() < parts) {
      workers.add(new PackedProduct(product.c().precision(), simd));
    }
    boolean byRows = product.m() > product.n();
    long length = byRows ? product.m() : product.n();
    team.run(
        parts,
        part -> {
          long from = length * part / parts;
          long count = length * (part + 1) / parts - from;
          workers
              .get(part)
              .accumulate(
                  byRows
                      ? product.part(from, count, 0, product.n(), 0, product.k())
                      : product.part(0, product.m(), from, count, 0, product.k()));
        });
    cancelPanels.run();
    cancelPanels = ledger.book(workers.stream().mapToLong(PackedProduct::heldBytes).sum());
  }

  @Override
  public void combine(double alpha, Block x, double beta, Block y) {
    HostBlocks.combine(team, alpha, x, beta, y);
  }

  @Override
  public void synchronize() {
    // Every call has finished when it returns.
  }

  @Override
  public void release() {
    workers.clear();
    cancelPanels.run();
    cancelPanels = () -> {};
  }

  @Override
  public void close() {
    release();
  }
}
