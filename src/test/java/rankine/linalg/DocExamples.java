package rankine.linalg;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import rankine.support.Text;

/** Keeps the examples in the docs the same as those that the tests run. */
public final class DocExamples {
  private static final String BEGIN = "// example begins";
  private static final String END = "// example ends";

  private DocExamples() {}

  /** Asserts that a page has what lies between the two marks in a test's source, blanks aside. */
  public static void assertQuoted(String page, Class<?> test) throws IOException {
    String source =
        Files.readString(Path.of("src/test/java", test.getName().replace('.', '/') + ".java"));
    String example = source.substring(source.indexOf(BEGIN) + BEGIN.length(), source.indexOf(END));
    assertTrue(
        squeezed(Files.readString(Path.of(page))).contains(squeezed(example)),
        page + " lacks:" + example);
  }

  private static String squeezed(String text) {
    return String.join(" ", Text.words(text));
  }
}
