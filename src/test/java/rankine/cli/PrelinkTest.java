package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's build rewrites records, whose comparisons must stay those of the JVM. */
class PrelinkTest {
  private static final String FILE = Sample.class.getName().replace('.', '/') + ".class";

  /** By component of the sample: its first value, and then others. */
  private static final Object[][] VALUES = {
    {true, false},
    {(byte) -1, (byte) 1},
    {'a', '\uffff'},
    {(short) -7, (short) 7},
    {3, Integer.MIN_VALUE},
    {1L, 1L << 32 | 1},
    {0f, -0f, Float.NaN},
    {0.0, -0.0, Double.NaN},
    {List.of("a"), new ArrayList<>(List.of("a")), List.of(), null},
    {new int[] {1}, new int[] {1}}
  };

  /** Has a component of every kind. */
  public record Sample(
      boolean z,
      byte b,
      char c,
      short s,
      int i,
      long j,
      float f,
      double d,
      List<String> l,
      int[] a) {}

  @Test
  void aRewrittenRecordComparesAndHashesAsBefore(@TempDir Path folder)
      throws IOException, InterruptedException, ReflectiveOperationException {
    Path jar = prelinked(folder.resolve("sample.jar"));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      Class<?> rewritten = loader.loadClass(Sample.class.getName());
      List<Object> expected = samples(Sample.class);
      List<Object> twins = samples(Sample.class);
      List<Object> found = samples(rewritten);
      List<Object> foundTwins = samples(rewritten);
      for (int k = 0; k < found.size(); k++) {
        assertEquals(expected.get(k).hashCode(), found.get(k).hashCode());
        assertNotEquals(found.get(k), expected.get(k));
        assertNotEquals(found.get(k), null);
        for (int l = 0; l < found.size(); l++) {
          assertEquals(
              expected.get(k).equals(twins.get(l)), found.get(k).equals(foundTwins.get(l)));
        }
      }
    }
    try (FileSystem inside = FileSystems.newFileSystem(jar)) {
      assertEquals(List.of("toString"), linkedAtRunTime(inside.getPath(FILE)));
    }
  }

  private static Path prelinked(Path jar) throws IOException, InterruptedException {
    try (FileSystem inside = FileSystems.newFileSystem(jar, Map.of("create", true))) {
      Files.createDirectories(inside.getPath(FILE).getParent());
      Files.copy(Sample.class.getResourceAsStream("/" + FILE), inside.getPath(FILE));
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Run.process(
            Map.of(), List.of(java, "-cp", jar.toString(), "scripts/Prelink.java", jar.toString()))
        .succeeded();
    return jar;
  }

  /** Each differs from the first in one component at most. */
  private static List<Object> samples(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getConstructors()[0];
    List<Object> samples = new ArrayList<>();
    for (int changed = 0; changed < VALUES.length; changed++) {
      for (Object value : VALUES[changed]) {
        Object[] components = new Object[VALUES.length];
        for (int k = 0; k < components.length; k++) {
          components[k] = k == changed ? value : VALUES[k][0];
        }
        samples.add(constructor.newInstance(components));
      }
    }
    return samples;
  }

  private static List<String> linkedAtRunTime(Path file) throws IOException {
    return ClassFile.of().parse(file).methods().stream()
        .flatMap(method -> method.code().orElseThrow().elementStream())
        .filter(InvokeDynamicInstruction.class::isInstance)
        .map(call -> ((InvokeDynamicInstruction) call).name().stringValue())
        .toList();
  }
}
