package rankine.cli.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.io.OutputFiles;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * Keeps other runs from the files that this one extends. Those are replaced by renaming, so the
 * lock is on FILE.lock. The system drops it with the process, and a lock file left behind blocks
 * nothing.
 */
final class Claims implements AutoCloseable {
  private final Communicator comm;
  private final Notices notices;
  private final Map<Path, FileChannel> held = new LinkedHashMap<>();

  Claims(Communicator comm, Notices notices) {
    this.comm = comm;
    this.notices = notices;
  }

  static Path lockOf(Path place) {
    return OutputFiles.suffixed(place, ".lock");
  }

  /** Refuses a file that another run has, or that cannot be written. Collective. */
  void claim(String flag, Path file) {
    boolean taken = false;
    Optional<IOException> failure = Optional.empty();
    try {
      taken = comm.rank() == 0 && !lock(lockOf(FileUses.place(file)));
    } catch (IOException e) {
      failure = Optional.of(e);
    }
    if (comm.max(taken ? 1 : 0) > 0) {
      throw new BadInputException(
          Text.format(
              "%s: %s is in use by another run. Wait for that to end, or name another file.",
              flag, file));
    }
    // Only now, as this clears the partial file that the other run might be writing.
    OutputFiles.prepare(comm, flag, file);
    failure.ifPresent(
        e ->
            notices.warn(
                Text.format(
                    "%s cannot be locked (%s), so nothing keeps a second run from writing it too.",
                    file, OutputFiles.reason(e))));
  }

  /** Whether this run now holds the lock. */
  private boolean lock(Path file) throws IOException {
    OutputFiles.createFolder(file.resolveSibling(""));
    while (true) {
      Optional<Object> before = inode(file);
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        if (channel.tryLock() == null) {
          return false;
        }
        // A run that was just ending may have deleted the file that was opened.
        if (before.isPresent() && before.equals(inode(file))) {
          held.put(file, channel);
          return true;
        }
      } catch (OverlappingFileLockException inThisProcess) {
        return false;
      } finally {
        if (!held.containsValue(channel)) {
          channel.close();
        }
      }
    }
  }

  private static Optional<Object> inode(Path file) throws IOException {
    try {
      return Optional.of(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    held.forEach(
        (file, channel) -> {
          try (channel) {
            // One with content is a user's own file of that name.
            if (channel.size() == 0) {
              Files.deleteIfExists(file);
            }
          } catch (IOException e) {
            notices.note(
                file + " is left behind (" + OutputFiles.reason(e) + "), and blocks nothing.");
          }
        });
    held.clear();
  }
}
