package rankine.comm.shared;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import rankine.support.RunFailedException;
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
      Files.deleteIfExists(file(name));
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

  static void await(DoubleBuffer memory, int slot, double number) {
    for (long began = 0; memory.get(slot) != number; began = Spin.pause(began)) {
      // The fence keeps the read in the loop.
      VarHandle.acquireFence();
    }
    VarHandle.acquireFence();
  }

  static RunFailedException failure(IOException cause) {
    return new RunFailedException(
        "cannot share memory with the other ranks ("
            + cause
            + "). Free space there, or use --transport host.",
        cause);
  }
}
