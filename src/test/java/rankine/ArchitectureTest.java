package rankine;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import rankine.support.Text;

class ArchitectureTest {
  private static final List<String> TOP_DOWN =
      List.of(
          "cli", "bench", "io", "hydro", "physics", "fem", "mesh", "linalg", "device", "comm",
          "support");

  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("rankine");

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> "rankine." + layer + "..").toArray(String[]::new);
  }

  @Test
  void everyClassIsInALayer() {
    ArchRuleDefinition.classes().should().resideInAnyPackage(packages(TOP_DOWN)).check(CLASSES);
  }

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    for (int layer = 1; layer < TOP_DOWN.size(); layer++) {
      ArchRuleDefinition.noClasses()
          .that()
          .resideInAnyPackage(packages(TOP_DOWN.subList(layer, TOP_DOWN.size())))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(TOP_DOWN.subList(0, layer)))
          .check(CLASSES);
    }
  }

  @Test
  void onlyItsOwnAdaptersNameJcuda() {
    ArchRuleDefinition.noClasses()
        .that()
        .haveNameNotMatching("rankine.device.gpu.cuda.JCuda.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jcuda..")
        .check(CLASSES);
  }

  @Test
  void thePhysicsKnowsNoMeshAndNoBackEnd() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideInAPackage("rankine.physics..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(List.of("fem", "mesh", "linalg", "device.cpu", "device.gpu")))
        .check(CLASSES);
  }

  /** A class that moves out of these patterns would be compiled late, and only be slower. */
  @Test
  void theCompilerOptionsNameClassesThatExist() throws IOException {
    String archive = Files.readString(Path.of("scripts/archive.sh"));
    String prefixes =
        archive.replaceFirst("(?s).*for classes in ([^;]*);.*", "$1").replace("\\\n", "");
    prefixes +=
        Files.readString(Path.of("scripts/jvm.options"))
            .lines()
            .filter(line -> line.contains(",rankine."))
            .map(line -> line.replaceAll(".*,rankine.|\\*::.*", " "))
            .collect(Collectors.joining());
    for (String prefix : Text.words(prefixes)) {
      assertTrue(
          CLASSES.stream().anyMatch(type -> type.getName().startsWith("rankine." + prefix)),
          prefix);
    }
    assertTrue(Files.readString(Path.of("scripts/jvm.options")).contains("*CpuPassKernels::"));
    assertTrue(CLASSES.contain("rankine.device.cpu.kernels.zone.CpuPassKernels"));
  }
}
