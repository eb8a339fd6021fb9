package rankine.io;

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
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import rankine.comm.Communicator;
import rankine.support.Notices;
import rankine.support.Text;

/**
 * Keeps other runs from the files that this one writes, and keeps what earlier runs left there.
 * Files are replaced by renaming, so the lock is on FILE.lock. The system drops it with the
 * process, and a lock file left behind blocks nothing.
 */
public final class Claims implements AutoCloseable {

  private final Communicator comm;
  private final Notices notices;
  private final Backups backups;
  private final Map<Path, FileChannel> held = new LinkedHashMap<>();

  public Claims(Communicator comm, Notices notices, boolean overwrites) {
    this.comm = comm;
    this.notices = notices;
    backups = new Backups(overwrites);
  }

  public static Path lockOf(Path file) {
    return OutputFiles.suffixed(OutputFiles.place(file), ".lock");
  }

  /** Refuses a file that another run has, or that cannot be written. Collective. */
  public void claim(String flag, Path file) {
    // The check clears the partial file that another run might be writing, so it needs the lock.
    claim(flag, file, lockOf(file), () -> OutputFiles.prepare(comm, flag, file));
  }

  /**
   * Refuses a name that another run has. Collective.
   *
   * @param check refuses a path that cannot be written, which is the likeliest cause of no lock
   */
  public void claim(String flag, Path name, Path lock, Runnable check) {
    boolean taken = false;
    Optional<IOException> failure = Optional.empty();
    try {
      taken = comm.rank() == 0 && !lock(lock);
    } catch (IOException e) {
      failure = Optional.of(e);
    }
    String refusal = "%s: %s is in use by another run. Wait for that to end, or give another name.";
    comm.refuse(taken ? Text.format(refusal, flag, name) : "");
    check.run();
    failure.ifPresent(
        e ->
            notices.warn(
                "%s cannot be locked (%s), so nothing keeps a second run from writing it too.",
                name, OutputFiles.reason(e)));
  }

  /** Lists files for the next backup, and changes none. Collective. */
  public void survey(IOConsumer<Backups> survey) {
    refuseOnFailure(() -> survey.accept(backups));
  }

  /** Makes the backup, once nothing can refuse the run any more. Collective. */
  public void makeWay() {
    refuseOnFailure(this::makeWayAlone);
  }

  /** Makes the backup on rank 0, which needs no other rank for it. */
  public synchronized void makeWayAlone() throws IOException {
    backups.make(notices);
  }

  private void refuseOnFailure(IORunnable work) {
    String refusal =
        "the files of an earlier run cannot be moved out of the way (%s). Name other files, or move those yourself.";
    OutputFiles.requireOnFirst(comm, work, cause -> Text.format(refusal, cause));
  }

  /** Whether this run now holds the lock. */
  private synchronized boolean lock(Path file) throws IOException {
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
  public synchronized void close() {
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
