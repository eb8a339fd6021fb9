package rankine.hydro.state;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.LongStream;
import rankine.comm.Communicator;
import rankine.comm.Words;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scenario;
import rankine.mesh.MeshPlan;
import rankine.mesh.topology.RefinedMesh;
import rankine.physics.EquationOfState;
import rankine.physics.Material;

/**
 * The materials of a whole run in the order of their numbers, which is the same on all ranks. A
 * case's follow the order in which its regions first name them, and a problem's that of their laws'
 * names and constants.
 *
 * @param ofZones the place in that list for each of the rank's zones
 */
public record RunMaterials(List<Material> all, int[] ofZones) {
  private static final int SAMPLES = 1024;

  /** Collective. */
  public static RunMaterials of(Communicator comm, Scenario scenario, List<Material> byZone) {
    if (scenario.isCase()) {
      return new RunMaterials(
          scenario.materials(), byZone.stream().mapToInt(scenario.materials()::indexOf).toArray());
    }
    List<EquationOfState> laws = scenario.physics().laws().laws();
    long[] own =
        byZone.stream()
            .distinct()
            .flatMapToLong(
                one ->
                    LongStream.concat(
                        LongStream.of(laws.indexOf(one.law())),
                        one.constants().stream().mapToLong(Double::doubleToLongBits)))
            .toArray();
    Comparator<Material> order =
        Comparator.<Material, String>comparing(one -> one.law().name())
            .thenComparing(one -> one.constants().toArray(Double[]::new), Arrays::compare)
            .thenComparingInt(one -> laws.indexOf(one.law()));
    Set<Material> distinct = new TreeSet<>(order);
    for (long[] sent : comm.allGather(own)) {
      for (int at = 0; at < sent.length; ) {
        EquationOfState law = laws.get((int) sent[at++]);
        long[] constants = Arrays.copyOfRange(sent, at, at + law.constants().size());
        distinct.add(new Material(law, Words.doubles(constants)));
        at += constants.length;
      }
    }
    List<Material> all = List.copyOf(distinct);
    return new RunMaterials(
        all, byZone.stream().mapToInt(one -> Collections.binarySearch(all, one, order)).toArray());
  }

  /**
   * How many materials a run will remap, before its mesh is built; 0 without a remap. A problem
   * does not list them, so they are counted in a sample of its zones.
   */
  public static int expected(HydroSettings settings, MeshPlan plan) {
    Scenario scenario = settings.problem();
    if (!settings.remapping().isOn() || scenario.isCase()) {
      return settings.remapping().isOn() ? scenario.materials().size() : 0;
    }
    RefinedMesh mesh = new RefinedMesh(plan.base(), Math.min(plan.levels(), 4));
    return (int)
        new SplittableRandom(0)
            .longs(SAMPLES, 0, mesh.zoneCount())
            .mapToObj(zone -> scenario.regions().getFirst().material().apply(mesh.centre(zone)))
            .distinct()
            .count();
  }

  /** That of a zone's material, from 1. */
  public int number(int zone) {
    return ofZones[zone] + 1;
  }
}
