package rankine.io.cases;

import java.util.List;
import java.util.Optional;
import rankine.physics.Material;
import rankine.physics.burn.Detonator;
import rankine.physics.burn.Explosive;
import rankine.physics.burn.ProgrammedBurn;
import rankine.physics.formula.Profile;
import rankine.support.BadInputException;

/** Reads a case's explosives and detonators. */
final class CaseExplosives {
  private static final String SPEED = "detonation_speed";
  private static final String ENERGY = "detonation_energy";
  private static final String WIDTH = "burn_width";

  /** What a material of the law jwl may give beside its constants. */
  static final List<String> KEYS = List.of(SPEED, ENERGY, WIDTH);

  /** No explosive's speed differs from its products' own by this share. */
  private static final double IMPOSSIBLE = 0.25;

  /** Each is spelled out in a kernel. */
  private static final int MOST_DETONATORS = 256;

  private CaseExplosives() {}

  /** The explosive that has these products, if the table makes it one; else they themselves. */
  static Material explosive(CaseValue table, Material products) {
    if (KEYS.stream().allMatch(key -> table.find(key).isEmpty())) {
      return products;
    }
    Explosive unlit =
        new Explosive(
            table.get(SPEED).where(),
            table.get(SPEED).above(0, false),
            table.get(ENERGY).above(0, false),
            table.find(WIDTH).map(key -> key.above(0, false)).orElse(0.0));
    Optional<String> mismatch = unlit.mismatch(products, IMPOSSIBLE);
    if (mismatch.isPresent()) {
      throw new BadInputException(mismatch.get());
    }
    return products.with(unlit);
  }

  /** The specific energy of a region of an explosive, which gives none itself. */
  static Profile energy(CaseValue region, Explosive unlit) {
    for (String key : List.of("pressure", "specific_energy")) {
      if (region.find(key).isPresent()) {
        throw region
            .get(key)
            .error(
                "has no meaning for an explosive, which starts without pressure and with its detonation_energy. Drop it.");
      }
    }
    return Profile.of(region.place() + ": its material's " + ENERGY, unlit.energy());
  }

  /** For the materials that the regions have. */
  static ProgrammedBurn burn(CaseValue root, List<Material> materials, int dimension) {
    List<CaseValue> tables = root.tables("detonator", CaseKeys.DETONATOR, MOST_DETONATORS);
    Optional<Explosive> any =
        materials.stream().flatMap(material -> material.explosive().stream()).findFirst();
    if (tables.isEmpty() && any.isPresent()) {
      throw new BadInputException(
          any.get().where() + " makes an explosive, but nothing lights it. Add a [[detonator]].");
    } else if (!tables.isEmpty() && any.isEmpty()) {
      throw root.get("detonator")
          .error(
              "has nothing to light. Give a region a material with eos = 'jwl', a detonation_speed and a detonation_energy.");
    }
    return new ProgrammedBurn(tables.stream().map(table -> detonator(table, dimension)).toList());
  }

  private static Detonator detonator(CaseValue table, int dimension) {
    CaseValue position = table.get("position");
    return new Detonator(
        position.place(),
        position.vector(dimension),
        table.find("time").map(key -> key.above(0, true)).orElse(0.0),
        table.find("normal").map(key -> key.direction(dimension)),
        table.isTrue("through"));
  }
}
