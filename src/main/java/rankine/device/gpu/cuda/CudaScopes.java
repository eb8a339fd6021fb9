package rankine.device.gpu.cuda;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import rankine.device.MemoryScope;

/** Who frees what on a GPU: the innermost scope that was entered, or else the device. */
public final class CudaScopes {
  private final Runnable synchronize;
  private final Scope device = new Scope();
  private final List<Scope> open = new ArrayList<>(List.of(device));
  private Scope current = device;

  private final class Scope implements MemoryScope {
    private final List<Runnable> releases = new ArrayList<>();

    @Override
    public <T> T within(Supplier<T> work) {
      Scope outer = current;
      current = this;
      try {
        return work.get();
      } finally {
        current = outer;
      }
    }

    @Override
    public void close() {
      if (open.remove(this)) {
        synchronize.run();
        releases.reversed().forEach(Runnable::run);
        releases.clear();
      }
    }
  }

  public CudaScopes(Runnable synchronize) {
    this.synchronize = synchronize;
  }

  public MemoryScope open() {
    open.add(new Scope());
    return open.getLast();
  }

  /** Does work whose allocations outlive every scope, as the device keeps them for all callers. */
  public <T> T lasting(Supplier<T> work) {
    return device.within(work);
  }

  public void onClose(Runnable release) {
    current.releases.add(release);
  }

  public void closeAll() {
    List.copyOf(open).reversed().forEach(Scope::close);
  }
}
