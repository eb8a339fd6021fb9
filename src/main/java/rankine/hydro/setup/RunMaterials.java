package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.hydro.Remapping;
import rankine.hydro.Scenario;
import rankine.mesh.MeshPlan;
import rankine.mesh.topology.RefinedMesh;
import rankine.physics.EquationOfState;
import rankine.physics.Material;
import rankine.physics.Model;
import rankine.physics.Problem;

/**
 * The materials of a whole run in the order of their numbers, which is the same on all ranks.
 *
 * @param ofZones the place in that list for each of the rank's zones
 */
public record RunMaterials(List<Material> all, int[] ofZones) {
  private static final int SAMPLES = 1024;

  /** A case's are in the order in which its regions first name them. */
  static List<Material> of(Scenario scenario) {
    return scenario.regions().stream().map(Scenario.Region::material).distinct().toList();
  }

  /** Collective. */
  static RunMaterials of(Communicator comm, Model model, List<Material> byZone) {
    if (model instanceof Scenario scenario) {
      List<Material> all = of(scenario);
      return new RunMaterials(all, byZone.stream().mapToInt(all::indexOf).toArray());
    }
    List<EquationOfState> laws = model.laws().laws();
    String own =
        byZone.stream().distinct().map(one -> text(one, laws)).collect(Collectors.joining("\n"));
    List<Material> all =
        comm.allGather(own).stream()
            .flatMap(String::lines)
            .distinct()
            .sorted()
            .map(text -> parse(text, laws))
            .toList();
    return new RunMaterials(all, byZone.stream().mapToInt(one -> placeOf(one, all)).toArray());
  }

  private static int placeOf(Material material, List<Material> all) {
    return IntStream.range(0, all.size())
        .filter(place -> all.get(place).isLike(material))
        .findFirst()
        .orElseThrow();
  }

  /** It sorts by the law's name and then by the constants, as the numbers in files do. */
  private static String text(Material material, List<EquationOfState> laws) {
    return material.law().name() + material.constants() + laws.indexOf(material.law());
  }

  private static Material parse(String text, List<EquationOfState> laws) {
    int end = text.lastIndexOf(']');
    return new Material(
        laws.get(Integer.parseInt(text.substring(end + 1))),
        Arrays.stream(text.substring(text.lastIndexOf('[') + 1, end).split(", "))
            .filter(number -> !number.isEmpty())
            .mapToDouble(Double::parseDouble)
            .toArray());
  }

  /**
   * How many materials a run will remap, before its mesh is built; 0 without a remap. A problem
   * does not list them, so they are counted in a sample of its zones.
   */
  public static int expected(Remapping remapping, Model model, MeshPlan plan) {
    if (!remapping.isOn()) {
      return 0;
    }
    if (!(model instanceof Problem problem)) {
      return model instanceof Scenario scenario ? of(scenario).size() : 1;
    }
    RefinedMesh mesh = new RefinedMesh(plan.base(), Math.min(plan.levels(), 4));
    return (int)
        new SplittableRandom(0)
            .longs(SAMPLES, 0, mesh.zoneCount())
            .mapToObj(zone -> text(problem.material(mesh.centre(zone)), model.laws().laws()))
            .distinct()
            .count();
  }
}
