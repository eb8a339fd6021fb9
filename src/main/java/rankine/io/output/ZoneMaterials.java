package rankine.io.output;

import java.util.AbstractList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.hydro.Composition;
import rankine.hydro.Scenario;
import rankine.hydro.Simulation;
import rankine.physics.Material;

/**
 * The material of each of a rank's zones, with its number. Numbers count from 1 and are the same on
 * all ranks: in a case they follow the order in which the regions first name the materials.
 */
public final class ZoneMaterials extends AbstractList<Material> {
  private final List<Material> byZone;
  private final IdentityHashMap<Material, Integer> numbers = new IdentityHashMap<>();
  private final int kinds;
  private Optional<MixedZones> mixed = Optional.empty();

  /** Under a remap it reads the present fractions too. Collective. */
  public static ZoneMaterials of(Communicator comm, Simulation simulation) {
    Optional<Composition> composition = simulation.composition();
    if (composition.isPresent()) {
      ZoneMaterials all = new ZoneMaterials(simulation.materials(), composition.get().materials());
      all.mixed = Optional.of(MixedZones.of(simulation.spaces(), composition.get()));
      return all;
    }
    return simulation.settings().problem() instanceof Scenario scenario
        ? new ZoneMaterials(
            simulation.materials(),
            scenario.regions().stream().map(Scenario.Region::material).toList())
        : new ZoneMaterials(simulation.materials(), comm);
  }

  /** Keeps the numbers of a list that has them. Collective. */
  public static ZoneMaterials of(Communicator comm, List<Material> byZone) {
    return byZone instanceof ZoneMaterials numbered ? numbered : new ZoneMaterials(byZone, comm);
  }

  private ZoneMaterials(List<Material> byZone, List<Material> inOrder) {
    this.byZone = byZone;
    inOrder.forEach(material -> numbers.putIfAbsent(material, numbers.size() + 1));
    kinds = numbers.size();
  }

  /** Without names, materials are told apart and ordered by their laws and constants. */
  private ZoneMaterials(List<Material> byZone, Communicator comm) {
    this.byZone = byZone;
    IdentityHashMap<Material, String> keys = new IdentityHashMap<>();
    byZone.forEach(
        material -> keys.computeIfAbsent(material, own -> own.law().name() + own.constants()));
    List<String> all =
        comm.allGather(keys.values().stream().distinct().collect(Collectors.joining("\n"))).stream()
            .flatMap(String::lines)
            .distinct()
            .sorted()
            .toList();
    keys.forEach((material, key) -> numbers.put(material, 1 + Collections.binarySearch(all, key)));
    kinds = all.size();
  }

  public int number(int zone) {
    return Objects.requireNonNull(numbers.get(byZone.get(zone)));
  }

  /** How many materials the whole run has. */
  public int kinds() {
    return kinds;
  }

  /** Under a remap. A zone's own material is then the one that it has most of. */
  public Optional<MixedZones> mixed() {
    return mixed;
  }

  @Override
  public Material get(int zone) {
    return byZone.get(zone);
  }

  @Override
  public int size() {
    return byZone.size();
  }
}
