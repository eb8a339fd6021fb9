package rankine.device.gpu.cuda;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import rankine.support.Notices;

/**
 * Compiled kernels in a folder, by a hash of all that went into them. A file appears by one rename
 * and carries a checksum, so concurrent runs and damaged files do no harm.
 */
public final class KernelCache {
  private final Path folder;
  private final Notices notices;
  private boolean complained;

  public KernelCache(Path folder, Notices notices) {
    this.folder = folder;
    this.notices = notices;
  }

  /** The code stored under a key, or else newly compiled and stored. */
  public byte[] get(String name, String key, Supplier<byte[]> compiler) {
    Path file =
        folder.resolve(
            name + "-" + UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8)) + ".cubin");
    return read(file)
        .orElseGet(
            () -> {
              byte[] code = compiler.get();
              write(file, code);
              return code;
            });
  }

  private static long checksum(byte[] code) {
    CRC32C checksum = new CRC32C();
    checksum.update(code);
    return checksum.getValue();
  }

  private static Optional<byte[]> read(Path file) {
    try {
      byte[] stored = Files.readAllBytes(file);
      int length = stored.length - Long.BYTES;
      return length <= 0
          ? Optional.empty()
          : Optional.of(Arrays.copyOf(stored, length))
              .filter(code -> checksum(code) == ByteBuffer.wrap(stored).getLong(length));
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  private synchronized void write(Path file, byte[] code) {
    try {
      Files.createDirectories(folder);
      Path partial = Files.createTempFile(folder, "partial", ".tmp");
      try {
        Files.write(
            partial,
            ByteBuffer.allocate(code.length + Long.BYTES)
                .put(code)
                .putLong(checksum(code))
                .array());
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      if (!complained) {
        complained = true;
        notices.warn(
            "kernels cannot be cached in "
                + folder
                + " ("
                + e
                + "), so each run compiles them. Set RANKINE_CACHE to a writable folder.");
      }
    }
  }
}
