package rankine.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the manual points to exists: pages, headings, pictures, files and names in the code. */
class LinksTest {
  private static final String LINK = "(?:\\]\\(|src=\")(?!https?:)([^)\"\\s]+)";

  /** Names in other projects' code. */
  private static final Set<String> FOREIGN = Set.of("ParPrint");

  /** The anchors that GitHub gives a page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return Pages.find("(?m)^#+ (.*)", Pages.prose(page)).stream()
        .map(
            heading ->
                heading
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N} _-]", "")
                    .replace(' ', '-'))
        .toList();
  }

  private static Path target(Path page, String link) {
    String file = link.replaceFirst("#.*", "");
    return file.isEmpty() ? page : page.resolveSibling(file).normalize();
  }

  private static String sources() throws IOException {
    StringBuilder text = new StringBuilder();
    for (String folder : List.of("src/main", "src/test/java", "examples", "scripts", "meshes")) {
      try (Stream<Path> files = Files.walk(Path.of(folder))) {
        for (Path file :
            files.filter(each -> each.toString().matches(".*\\.(java|cuh?|sh|py|toml)")).toList()) {
          text.append(Files.readString(file));
        }
      }
    }
    return text.toString();
  }

  @Test
  void everyLinkAndAnchorResolves() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : Pages.all()) {
      for (String link : Pages.find(LINK, Pages.prose(page))) {
        Path target = target(page, link);
        if (!Files.exists(target)
            || (link.contains("#") && !anchors(target).contains(link.replaceFirst(".*#", "")))) {
          broken.add(page + ": " + link);
        }
      }
    }
    assertEquals(List.of(), broken);
  }

  @Test
  void theReadmeLinksEveryPage() throws IOException {
    Path readme = Path.of("README.md");
    Set<Path> unlisted = new TreeSet<>(Pages.all());
    unlisted.remove(readme);
    Pages.find(LINK, Pages.prose(readme)).forEach(link -> unlisted.remove(target(readme, link)));
    assertEquals(Set.of(), unlisted);
  }

  @Test
  void thePagesThatTheSourcesNameExist() throws IOException {
    List<String> named = Pages.find("(docs/[\\w/-]+\\.md)", sources());
    assertTrue(named.size() > 5);
    assertEquals(List.of(), named.stream().filter(page -> !Files.exists(Path.of(page))).toList());
  }

  /** The changelog is left out, as it names what is gone. */
  @Test
  void theFilesAndClassesThatThePagesNameExist() throws IOException {
    Set<String> words = Set.copyOf(Pages.find("\\b([A-Z]\\w+)", sources()));
    List<String> stale = new ArrayList<>();
    for (Path page : Pages.all()) {
      if (!page.endsWith("CHANGELOG.md")) {
        String prose = Pages.prose(page);
        Pages.find("`(?:[a-z.]+\\.)?([A-Z][a-z]\\w+)(?:\\.\\w+)?`", prose).stream()
            .filter(name -> !words.contains(name) && !FOREIGN.contains(name))
            .forEach(name -> stale.add(page + ": " + name));
        Pages.find(
                "(?<![\\w/$])((?:data|meshes|scripts|examples)/[\\w/.-]*\\w)",
                Files.readString(page))
            .stream()
            .filter(file -> !Files.exists(Path.of(file)))
            .forEach(file -> stale.add(page + ": " + file));
      }
    }
    assertEquals(List.of(), stale);
  }

  @Test
  void theManualAndTheExampleNameThePresentVersion() throws IOException {
    String version =
        Pages.find("<version>(.*)</version>", Files.readString(Path.of("pom.xml"))).getFirst();
    assertEquals(
        version, Pages.find("(?m)^## (.*)", Files.readString(Path.of("CHANGELOG.md"))).getFirst());
    for (String file :
        List.of("docs/guide/install.md", "docs/guide/library.md", "examples/library/pom.xml")) {
      assertEquals(
          Set.of(version),
          Set.copyOf(
              Pages.find(
                  "rankine(?:[-:]|</artifactId>\\s*<version>)(\\d+\\.\\d+\\.\\d+)",
                  Files.readString(Path.of(file)))),
          file);
    }
  }
}
