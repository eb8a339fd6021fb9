package rankine.device.gpu.cuda;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import rankine.device.KernelDump;
import rankine.device.gpu.kernels.KernelSource;
import rankine.support.Notices;
import rankine.support.host.Host;

/** Compiles sources for one kind of GPU, or finds them in the cache. */
public final class KernelBuilder {
  private final int capability;
  private final int driverVersion;
  private final KernelDump dump;
  private final Notices notices;
  private final KernelCache cache;
  private @Nullable Nvrtc nvrtc;

  public KernelBuilder(int capability, int driverVersion, KernelDump dump, Notices notices) {
    this.capability = capability;
    this.driverVersion = driverVersion;
    this.dump = dump;
    this.notices = notices;
    cache = new KernelCache(Host.cacheFolder().resolve("kernels"), notices);
  }

  /** Several threads may call it at once. */
  public byte[] build(KernelSource source) {
    dump.write(source.name() + ".cu", () -> source.text().getBytes(StandardCharsets.UTF_8));
    return Driver.isIdle()
        ? new byte[0]
        : cache.get(
            source.name(),
            capability + " " + driverVersion + source.text(),
            () -> compiler().compile(source, capability));
  }

  private synchronized Nvrtc compiler() {
    if (nvrtc == null) {
      nvrtc = new Nvrtc(driverVersion / 1000);
      notices.note(
          "compiling CUDA kernels, which takes some seconds; later runs find them in %s.",
          Host.cacheFolder());
    }
    return nvrtc;
  }
}
