package rankine.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.support.BadInputException;
import rankine.support.Text;

/** Finds out, before a run relies on it, whether all its hosts see the same files. */
public final class SharedFiles {
  private SharedFiles() {}

  /** Refuses a file whose folder rank 0 can write, but some host does not share. Collective. */
  public static void requireFolder(Communicator comm, String flag, Path file) {
    Path folder = OutputFiles.folder(file);
    Optional<String> stranger = strangerTo(comm, folder);
    if (stranger.isPresent()) {
      throw new BadInputException(
          "%s needs a folder that all hosts share, and %s does not see what %s writes in %s. Name a path on a shared file system.",
          flag, stranger.get(), comm.placement().hostName(0), folder);
    }
  }

  /**
   * The first host that does not see a file which rank 0 makes in an absolute folder. Collective.
   *
   * @throws BadInputException if rank 0 cannot make one
   */
  public static Optional<String> strangerTo(Communicator comm, Path folder) {
    Placement placement = comm.placement();
    if (placement.hostCount() == 1) {
      return Optional.empty();
    }
    // No host has looked for a fresh name, so none has cached its absence.
    Path token =
        folder.resolve(
            new String(comm.readOnFirst(() -> makeToken(folder)), StandardCharsets.UTF_8));
    boolean misses = placement.localRank(comm.rank()) == 0 && !Files.exists(token);
    Optional<String> stranger = comm.firstMessage(misses ? placement.hostName(comm.rank()) : "");
    OutputFiles.writeOnFirst(comm, token, () -> Files.delete(token));
    return stranger;
  }

  private static byte[] makeToken(Path folder) {
    try {
      Path token = Files.createTempFile(folder, ".rankine", ".tmp");
      return String.valueOf(token.getFileName()).getBytes(StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new BadInputException(
          Text.format(
              "cannot write in %s (%s). Name a writable folder.", folder, OutputFiles.reason(e)),
          e);
    }
  }

  /**
   * Refuses a file that every rank reads, if some host has another one or none. If rank 0 cannot
   * read it, its reader is left to say why. Collective.
   *
   * @param ends how many bytes at each end are compared, beside the length
   */
  public static void requireSame(Communicator comm, String flag, Path file, long ends) {
    Placement placement = comm.placement();
    if (placement.hostCount() == 1) {
      return;
    }
    boolean leads = placement.localRank(comm.rank()) == 0;
    int[] own = leads ? fingerprint(file, ends) : new int[2];
    int[] first = own.clone();
    comm.broadcast(first);
    boolean differs = leads && first[0] == 1 && !Arrays.equals(own, first);
    String fault =
        placement.hostName(comm.rank()) + (own[0] == 1 ? " has another" : " cannot read");
    String refusal =
        "%s: %s %s, and every host needs that of %s. Put it on a shared file system, or copy it anew.";
    comm.refuse(differs ? Text.format(refusal, flag, fault, file, placement.hostName(0)) : "");
  }

  /** 1 and a checksum; or zeros if the file cannot be read. */
  private static int[] fingerprint(Path file, long ends) {
    if (!Files.isRegularFile(file)) {
      return new int[2];
    }
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      CRC32C sum = new CRC32C();
      sum.update(Long.toString(size).getBytes(StandardCharsets.UTF_8));
      ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
      while (channel.read(buffer.clear()) > 0) {
        sum.update(buffer.flip());
        if (channel.position() >= ends) {
          channel.position(Math.max(channel.position(), size - ends));
        }
      }
      return new int[] {1, (int) sum.getValue()};
    } catch (IOException unreadable) {
      return new int[2];
    }
  }
}
