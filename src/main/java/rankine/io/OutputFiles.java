package rankine.io;

import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import rankine.comm.Communicator;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** File work that all ranks take part in, and whose failure all must hear of. */
public final class OutputFiles {

  /** The longest chain of links that Linux follows. */
  private static final int MOST_LINKS = 40;

  private OutputFiles() {}

  /** Does the work, and returns the lowest failing rank's complaint on every rank. Collective. */
  public static Optional<String> attempt(Communicator comm, IORunnable work) {
    String complaint = "";
    try {
      work.run();
    } catch (IOException e) {
      complaint = reason(e);
    }
    return comm.firstMessage(complaint);
  }

  /** Does the work on rank 0 alone, and returns its complaint on every rank. Collective. */
  public static Optional<String> attemptOnFirst(Communicator comm, IORunnable work) {
    return attempt(comm, comm.rank() == 0 ? work : () -> {});
  }

  /**
   * Does the work on rank 0 alone, and refuses the run on every rank if it failed. Collective.
   *
   * @param refusal makes the message from the cause
   */
  public static void requireOnFirst(
      Communicator comm, IORunnable work, UnaryOperator<String> refusal) {
    Optional<String> cause = attemptOnFirst(comm, work);
    if (cause.isPresent()) {
      throw new BadInputException(refusal.apply(cause.get()));
    }
  }

  /** Does the work, and fails on every rank if it failed on one. Collective. */
  public static void write(Communicator comm, Path file, IORunnable work) {
    Optional<String> complaint = attempt(comm, work);
    if (complaint.isPresent()) {
      throw failure(file, complaint.get());
    }
  }

  public static RunFailedException failure(Path file, String cause) {
    return new RunFailedException(
        "could not write " + file + " (" + cause + "). Free some space, or name another folder.");
  }

  /** Does the work on rank 0 alone, and fails on every rank if it failed. Collective. */
  public static void writeOnFirst(Communicator comm, Path file, IORunnable work) {
    write(comm, file, comm.rank() == 0 ? work : () -> {});
  }

  /** The refusal of an input file that is there, but cannot be read. */
  public static BadInputException unreadable(String what, IOException failure) {
    return new BadInputException(
        "cannot read " + what + " (" + reason(failure) + "). Check its permissions.", failure);
  }

  public static String reason(IOException failure) {
    return switch (failure) {
      case NoSuchFileException e -> e.getFile() + " does not exist";
      case AccessDeniedException e -> "no permission for " + e.getFile();
      case FileAlreadyExistsException e -> e.getFile() + " is in the way";
      default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    };
  }

  /** Creates a file's folder, and refuses a file that could not be replaced. Collective. */
  public static void prepare(Communicator comm, String flag, Path file) {
    requireWritable(comm, flag, file, () -> probe(file));
  }

  /** Refuses a flag's file if the probe fails on rank 0. Collective. */
  public static void requireWritable(Communicator comm, String flag, Path file, IORunnable probe) {
    String refusal = "%s cannot write %s (%s). Name a file in a writable folder.";
    requireOnFirst(comm, probe, cause -> Text.format(refusal, flag, file, cause));
  }

  private static void probe(Path file) throws IOException {
    if (Files.exists(file) && !(Files.isRegularFile(file) && Files.isWritable(file))) {
      throw new IOException("it is a folder, a device or read-only");
    }
    createFolder(folder(target(file)));
    Path partial = partial(target(file));
    Files.deleteIfExists(partial);
    Files.delete(Files.createFile(partial));
  }

  public static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  /** The absolute folder that holds a file. */
  public static Path folder(Path file) {
    return file.toAbsolutePath().resolveSibling("");
  }

  /** The file behind a link, made yet or not, so that replacing it keeps the link. */
  public static Path target(Path file) throws IOException {
    Path end = file;
    for (int links = 0; !Files.exists(end) && Files.isSymbolicLink(end); links++) {
      if (links == MOST_LINKS) {
        throw new IOException("its links form a loop");
      }
      end = end.resolveSibling(Files.readSymbolicLink(end));
    }
    return Files.exists(end) ? end.toRealPath() : end;
  }

  /** Where a file grows until it is whole. */
  public static Path partial(Path file) {
    return suffixed(file, ".partial");
  }

  public static Path suffixed(Path prefix, String suffix) {
    return prefix.resolveSibling(prefix.getFileName() + suffix);
  }

  /**
   * Replaces a file in one step, so that a reader never meets half of it and a failure leaves the
   * old one.
   */
  public static void replace(Path file, IOConsumer<OutputStream> content) throws IOException {
    Path target = target(file);
    try {
      try (OutputStream out = Files.newOutputStream(partial(target))) {
        content.accept(out);
      }
      Files.move(partial(target), target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial(target));
    }
  }

  public static void replace(Path file, String text) throws IOException {
    replace(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
  }

  /** The path without links and dots that a file has, or will have once its folders are made. */
  public static Path place(Path file) {
    Path whole = file.toAbsolutePath();
    try {
      Path target = target(whole);
      Path parent = target.getParent();
      if (parent == null || Files.exists(target)) {
        return target;
      }
      Path direct = place(parent).resolve(target.getFileName()).normalize();
      return direct.equals(target) ? direct : place(direct);
    } catch (IOException unreachable) {
      // A pipe, or a path whose reader or writer will say what is wrong with it.
      return whole;
    }
  }

  /** Writes a new file, and never another one through a link that has its name. */
  public static void create(Path file, IOConsumer<OutputStream> content) throws IOException {
    if (!Files.isDirectory(file)) {
      Files.deleteIfExists(file);
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      content.accept(out);
    }
  }

  /** The bytes of a text in UTF-8. */
  public static IOConsumer<OutputStream> text(IOConsumer<Writer> lines) {
    return bytes -> {
      Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
      lines.accept(out);
      out.flush();
    };
  }
}
