package rankine.comm.shared;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import rankine.support.RunFailedException;
import rankine.support.host.Host;
import rankine.support.threads.Spin;

/**
 * Memory that one rank writes and the others on its host read. A writer fills a slot and then puts
 * the exchange's number before it, for which readers wait.
 */
final class SharedMemory {
  /** The doubles in a pair of cache lines, which no two slots share. */
  static final int ALIGNMENT = 16;

  private static final Path FOLDER = Path.of("/dev/shm");

  private SharedMemory() {}

  static Path file(long name) {
    return FOLDER.resolve("rankine-" + Long.toHexString(name));
  }

  /** Writes every page, so that a full folder shows now, and not as a signal in mid-run. */
  static DoubleBuffer create(long name, int doubles) throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            file(name),
            Set.of(
                StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(
                Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE)))) {
      ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
      for (long left = (long) doubles * Double.BYTES; left > 0; ) {
        left -= channel.write(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
      }
      return map(channel);
    }
  }

  static DoubleBuffer open(long name) throws IOException {
    try (FileChannel channel =
        FileChannel.open(file(name), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return map(channel);
    }
  }

  private static DoubleBuffer map(FileChannel channel) throws IOException {
    return channel
        .map(FileChannel.MapMode.READ_WRITE, 0, channel.size())
        .order(ByteOrder.nativeOrder())
        .asDoubleBuffer();
  }

  /** The memory lives on for those who have opened it, and goes with the last of them. */
  static void unlink(long name) {
    try {
      if (Files.exists(file(name))) {
        Files.delete(file(name));
      }
    } catch (IOException e) {
      throw new RunFailedException("cannot remove " + file(name) + ": " + e, e);
    }
  }

  static DoubleBuffer view(MemorySegment memory) {
    return memory.asByteBuffer().order(ByteOrder.nativeOrder()).asDoubleBuffer();
  }

  static void publish(DoubleBuffer memory, int slot, double number) {
    VarHandle.releaseFence();
    memory.put(slot, number);
  }

  static void await(DoubleBuffer memory, int slot, double number, LongConsumer onLongWait) {
    for (long began = 0; memory.get(slot) != number; began = Spin.pause(began, onLongWait)) {
      // The fence keeps the read in the loop.
      VarHandle.acquireFence();
    }
    VarHandle.acquireFence();
  }

  /** A name that no other process has, and never 0. */
  static long freshName() {
    return (ThreadLocalRandom.current().nextLong()
            ^ (ProcessHandle.current().pid() << Integer.SIZE))
        | 1;
  }

  /** Makes or opens some memory. */
  @FunctionalInterface
  interface Source {
    DoubleBuffer get() throws IOException;
  }

  /** The memory; or null, once {@code obstacles} is told why there is none. */
  static @Nullable DoubleBuffer attempt(Source source, Consumer<String> obstacles) {
    try {
      return source.get();
    } catch (IOException e) {
      obstacles.accept(
          FOLDER
              + " on "
              + Host.name()
              + ": "
              + (e instanceof FileSystemException ? e : e.getMessage()));
      return null;
    }
  }
}
