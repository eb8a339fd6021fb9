package rankine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.cli.Run;

/** The manual's list of the API is true, and the examples need nothing else. */
class ApiTest {
  private static final Path EXAMPLES = Path.of("examples/library/src/main/java/example");
  private static final Pattern NAME = Pattern.compile("`([\\w.]+)`");

  private static Set<String> listed() throws IOException {
    Set<String> types = new TreeSet<>();
    for (String row : Files.readAllLines(Path.of("docs/reference/api.md"))) {
      if (row.startsWith("| `")) {
        List<String> names = NAME.matcher(row).results().map(name -> name.group(1)).toList();
        names.stream().skip(1).forEach(type -> types.add(names.getFirst() + "." + type));
      }
    }
    return types;
  }

  private static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(EXAMPLES)) {
      return files.toList();
    }
  }

  @Test
  void eachListedTypeIsPublicInItsPackage() throws IOException, ClassNotFoundException {
    assertTrue(listed().size() > 40);
    for (String type : listed()) {
      assertTrue(Modifier.isPublic(Class.forName(type).getModifiers()), type);
    }
  }

  @Test
  void theExamplesImportOnlyListedTypes() throws IOException {
    List<Path> sources;
    try (Stream<Path> files = Files.walk(Path.of("examples"))) {
      sources = files.filter(file -> file.toString().endsWith(".java")).toList();
    }
    for (Path example : sources) {
      for (String line : Files.readAllLines(example)) {
        if (line.startsWith("import rankine")) {
          assertTrue(listed().contains(line.replaceAll("import |;", "")), example + ": " + line);
        }
      }
    }
  }

  @Test
  void theExamplesCompileAndPrintWhatTheManualSays(@TempDir Path folder)
      throws IOException, InterruptedException {
    String classes = System.getProperty("java.class.path");
    List<String> arguments = new ArrayList<>(List.of("-cp", classes, "-d", folder.toString()));
    examples().forEach(example -> arguments.add(example.toString()));
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, arguments.toArray(String[]::new)));
    assertEquals("|e| = 4.6303396053e+01", run(folder + ":" + classes, "example.Blast").strip());
    String steered = run(folder + ":" + classes, "example.Example");
    assertTrue(
        steered.contains("60000 of 60000") && steered.contains("greatest pressure"), steered);
  }

  private static String run(String classPath, String main)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Run.process(
            Map.of(),
            List.of(
                java,
                "--add-modules",
                "jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                main))
        .succeeded()
        .out();
  }
}
