package rankine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> TOP_DOWN =
      List.of(
          "cli", "bench", "io", "hydro", "physics", "fem", "mesh", "linalg", "device", "comm",
          "support");

  /** What is public only to cross a package, and lies outside the Javadoc and the promise. */
  private static final Pattern INTERNAL =
      Pattern.compile("\\.internal\\.|rankine\\.cli\\.(?!Main\\b)");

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
  void noSignatureForUsersShowsAnInternalType() {
    List<String> leaks =
        ApiSurface.of(CLASSES).stream()
            .filter(line -> !INTERNAL.matcher(line.substring(0, line.indexOf(' '))).find())
            .filter(line -> INTERNAL.matcher(line).find())
            .toList();
    assertEquals(List.of(), leaks);
  }

  @Test
  void internalPackagesServeOnlyTheirOwner() {
    for (String owner : List.of("rankine.hydro", "rankine.device.cpu")) {
      ArchRuleDefinition.noClasses()
          .that()
          .resideOutsideOfPackage(owner + "..")
          .should()
          .dependOnClassesThat()
          .resideInAPackage(owner + ".internal..")
          .check(CLASSES);
    }
  }

  @Test
  void onlyTheCudaBackEndNamesJcuda() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackage("rankine.device.cuda..")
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
        .resideInAnyPackage(packages(List.of("fem", "mesh", "linalg", "device.cpu", "device.cuda")))
        .check(CLASSES);
  }
}
