package rankine.io;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;
import rankine.support.Notices;

/**
 * Moves the files that a run would replace into a folder backup.N beside them. They keep their
 * names there, so a series still finds its pieces. Only rank 0 uses it.
 */
public final class Backups {
  private static final String FOLDER = "backup.";

  /** A file or a folder, by its path from the folder that gets the backup. */
  private record Item(Path home, Path name, boolean stays) {}

  private final boolean overwrites;
  private final Set<Item> items = new LinkedHashSet<>();
  private final List<Path> doomed = new ArrayList<>();

  /** Creates an empty list, from which nothing is kept if the run {@code overwrites}. */
  Backups(boolean overwrites) {
    this.overwrites = overwrites;
  }

  /** Lists a file that the run writes anew. A link stays, and the file behind it moves. */
  public void replaced(Path file) throws IOException {
    list(file, false);
  }

  /** Lists a file from which a restart cuts results, so that a copy is kept. */
  public void cut(Path file) throws IOException {
    list(file, true);
  }

  private void list(Path file, boolean stays) throws IOException {
    if (!overwrites && Files.isRegularFile(file) && Files.size(file) > 0) {
      Path target = file.toRealPath();
      items.add(new Item(target.resolveSibling(""), target.getFileName(), stays));
    }
  }

  /** Lists a file that must not stay beside the new ones. */
  public void displaced(Path file) throws IOException {
    displaced(OutputFiles.folder(file), file.toAbsolutePath());
  }

  /** Lists a member of a series that lies under a folder. It must not stay among the new ones. */
  public void displaced(Path folder, Path member) throws IOException {
    if (overwrites) {
      dropped(member);
    } else if (Files.exists(member, LinkOption.NOFOLLOW_LINKS)) {
      items.add(new Item(folder.toRealPath(), folder.relativize(member), false));
    }
  }

  /** Lists a file or a folder that is deleted with no backup. */
  public void dropped(Path member) {
    doomed.add(member);
  }

  /** Moves, copies and deletes what is listed, and says in one line where the files went. */
  void make(Notices notices) throws IOException {
    List<Item> listed = List.copyOf(items);
    items.clear();
    Map<Path, Path> folders = createFolders(listed.stream().map(Item::home).distinct().toList());
    for (Item item : listed) {
      keep(item, Objects.requireNonNull(folders.get(item.home())));
    }
    for (Path member : doomed) {
      if (Files.isDirectory(member, LinkOption.NOFOLLOW_LINKS)) {
        PathUtils.deleteDirectory(member);
      }
      Files.deleteIfExists(member);
    }
    doomed.clear();
    if (!listed.isEmpty()) {
      Path here = Path.of("").toRealPath();
      notices.note(
          "what this run would replace is kept in %s. --overwrite keeps no backups.",
          folders.values().stream()
              .map(folder -> folder.startsWith(here) ? here.relativize(folder) : folder)
              .map(folder -> folder.toString().replaceAll("\\p{Cc}", "?"))
              .collect(Collectors.joining(" and ")));
    }
  }

  private static void keep(Item item, Path backup) throws IOException {
    Path from = item.home().resolve(item.name());
    Path to = backup.resolve(item.name());
    Path source = from.resolveSibling("");
    Path target = to.resolveSibling("");
    if (Files.isSymbolicLink(source) && !Files.exists(target)) {
      // The pieces of a series may be linked to another file system, and stay on it.
      Path real = source.toRealPath();
      Files.createSymbolicLink(target, createFolders(List.of(real)).values().iterator().next());
    }
    OutputFiles.createFolder(target);
    if (item.stays()) {
      Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
    } else {
      Files.move(from, to);
    }
  }

  /** Makes a new folder in each home. They share a number, unless another run takes it first. */
  private static Map<Path, Path> createFolders(List<Path> homes) throws IOException {
    long number = 1;
    for (Path home : homes) {
      try (DirectoryStream<Path> earlier = Files.newDirectoryStream(home, FOLDER + "*")) {
        for (Path folder : earlier) {
          String digits = String.valueOf(folder.getFileName()).substring(FOLDER.length());
          number = Math.max(number, digits.matches("\\d{1,9}") ? Long.parseLong(digits) + 1 : 1);
        }
      }
    }
    Map<Path, Path> folders = new LinkedHashMap<>();
    for (Path home : homes) {
      while (!folders.containsKey(home)) {
        try {
          folders.put(home, Files.createDirectory(home.resolve(FOLDER + number)));
        } catch (FileAlreadyExistsException taken) {
          number++;
        }
      }
    }
    return folders;
  }
}
