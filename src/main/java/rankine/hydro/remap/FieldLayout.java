package rankine.hydro.remap;

import java.util.function.IntSupplier;
import java.util.function.Supplier;
import rankine.device.DoubleArray;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Tensor;

/**
 * The fields of a remap, kind by kind and then by material. In an array each has its Bernstein
 * coefficients, and then its least and greatest value. Beside fractions, those of a density or an
 * energy are per volume of the material itself.
 */
record FieldLayout(int materials, boolean sharpens, int l2Dofs) {
  /** The kinds: the mass and the energy in a volume of the mixture, and the volume fraction. */
  static final int DENSITY = 0;

  static final int ENERGY = 1;
  static final int FRACTION = 2;

  /** {@link Sharpening}'s, which is not advected. */
  static final int CREEP = 3;

  boolean isMixed() {
    return materials > 1;
  }

  /** The kinds that are advected. A single material has no fraction. */
  int kinds() {
    return isMixed() ? 3 : 2;
  }

  int count() {
    return (sharpens ? CREEP + 1 : kinds()) * materials;
  }

  int perField() {
    return l2Dofs + 2;
  }

  int perZone() {
    return count() * perField();
  }

  /** The views of one array. */
  record View(Tensor coefficients, Tensor least, Tensor greatest) {}

  View view(Zone zone, Supplier<DoubleArray> array) {
    Tensor all = zone.pass.current(array, new int[] {perField(), 1, 1, count()});
    return new View(
        all.within(0, zone.l2Dofs(1)),
        all.within(l2Dofs, zone.whole(1)),
        all.within(l2Dofs + 1, zone.whole(1)));
  }

  /** The coefficients of so many kinds, from the field on that is chosen at each run. */
  Tensor chosen(Zone zone, Supplier<DoubleArray> array, IntSupplier first, int kinds) {
    return zone.pass
        .array(
            () -> new PassKernels.Array(array.get(), perZone(), first.getAsInt() * perField()),
            new int[] {perField(), 1, 1, (kinds - 1) * materials + 1})
        .within(0, zone.l2Dofs(1))
        .every(materials, 0, kinds);
  }

  /** All materials' fields of one kind. */
  Tensor of(int kind, Tensor fields) {
    return fields.part(Tensor.FIELD, kind * materials, materials);
  }

  Tensor advected(Tensor fields) {
    return fields.part(Tensor.FIELD, 0, kinds() * materials);
  }
}
