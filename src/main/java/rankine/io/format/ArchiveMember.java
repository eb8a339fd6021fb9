package rankine.io.format;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import rankine.io.format.Unpacked.Refusal;
import rankine.support.Text;

/**
 * The one file in a tar or zip archive whose name ends as wanted. The archive is read once, so a
 * second such file is refused where the first one ends.
 */
final class ArchiveMember extends ProxyInputStream {
  /** Hidden files, as macOS adds them, and SuiteSparse's extras, such as NAME/NAME_b.mtx. */
  private static final Pattern EXTRA = Pattern.compile("(^|/)(\\.[^/]*|([^/]+)/\\3_[^/]*)$");

  private static final long MOST_PASSED = 1L << 30;

  private final InputStream stored;
  private final ArchiveInputStream<?> archive;
  private final List<String> suffixes;
  private final String name;
  private long passed;
  private boolean ended;

  ArchiveMember(InputStream stored, String format, List<String> suffixes) throws IOException {
    super(stored);
    this.stored = stored;
    this.suffixes = suffixes;
    archive = new ArchiveStreamFactory().createArchiveInputStream(format, stored);
    setReference(archive);
    String refusal =
        "this %s archive holds no main file whose name ends in %s. Unpack it, and give the file that you mean.";
    name =
        nextWanted().orElseThrow(() -> new Refusal(refusal, format, String.join(" or ", suffixes)));
  }

  private Optional<String> nextWanted() throws IOException {
    for (ArchiveEntry entry; (entry = archive.getNextEntry()) != null; pass(archive)) {
      String path = entry.getName().toLowerCase(Locale.ROOT);
      if (suffixes.stream().anyMatch(path::endsWith) && !EXTRA.matcher(path).find()) {
        return Optional.of(Unpacked.shown(entry.getName(), 60));
      }
    }
    return Optional.empty();
  }

  /** An empty file costs time too, so each counts as a block of 4 KB more. */
  private void pass(InputStream rest) throws IOException {
    passed += 4096 + IOUtils.skip(rest, MOST_PASSED - passed);
    if (passed >= MOST_PASSED) {
      throw new Refusal(
          "this archive holds more than %s of other files. Unpack it, and give the file that you mean.",
          Text.bytes(MOST_PASSED));
    }
  }

  @Override
  protected void afterRead(int count) throws IOException {
    if (count >= 0 || ended) {
      return;
    }
    ended = true;
    Optional<String> other = nextWanted();
    if (other.isPresent()) {
      throw new Refusal(
          "this archive holds both %s and %s. Unpack it, and give the file that you mean.",
          name, other.get());
    }
    pass(stored); // The checksum of a compressed archive comes last.
  }
}
