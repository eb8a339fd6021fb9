package rankine.hydro.remap;

import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/**
 * The fields that a remap advects: the fractions, if there are several materials; the partial
 * densities; and W. In an array each field has its coefficients, and then their least and greatest
 * value, which for W are those of the pressure.
 */
record FieldLayout(List<Mixture.Gas> gases, int l2Dofs) {
  int materials() {
    return gases.size();
  }

  boolean isMixed() {
    return materials() > 1;
  }

  int firstDensity() {
    return isMixed() ? materials() : 0;
  }

  int energyField() {
    return firstDensity() + materials();
  }

  int count() {
    return energyField() + 1;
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
    Tensor all =
        zone.pass.array(
            () -> new PassKernels.Array(array.get(), perZone(), 0),
            new int[] {perField(), 1, 1, count()});
    return new View(
        all.within(0, zone.l2Dofs(1)),
        all.within(l2Dofs, zone.whole(1)),
        all.within(l2Dofs + 1, zone.whole(1)));
  }

  /** The coefficients of the one field that is chosen at each run. */
  Tensor one(Zone zone, Supplier<DoubleArray> array, IntSupplier field) {
    return zone.pass.array(
        () -> new PassKernels.Array(array.get(), perZone(), field.getAsInt() * perField()),
        zone.l2Dofs(1));
  }

  Tensor fractions(Tensor fields) {
    return fields.part(Tensor.FIELD, 0, firstDensity());
  }

  Tensor densities(Tensor fields) {
    return fields.part(Tensor.FIELD, firstDensity(), materials());
  }

  Tensor energy(Tensor fields) {
    return fields.field(energyField());
  }

  /** Γ, which is taken as 1 for a single material. */
  Expr softness(Iteration at, Tensor fractions) {
    return isMixed() ? mean(at, fractions, Mixture.Gas::softness) : Expr.ONE;
  }

  /** Π, which is taken as 0 for a single material. */
  Expr restEnergy(Iteration at, Tensor fractions) {
    return isMixed() ? mean(at, fractions, Mixture.Gas::restEnergy) : Expr.ZERO;
  }

  private Expr mean(Iteration at, Tensor fractions, ToDoubleFunction<Mixture.Gas> property) {
    return Expr.dot(
        at.fields(fractions),
        Expr.vector(materials(), l -> Expr.of(property.applyAsDouble(gases.get(l)))));
  }

  /** Writes the bounds of the coefficients that a pass has written to that view. */
  void noteBounds(Zone zone, View view) {
    PassBuilder pass = zone.pass;
    Tensor all = view.coefficients();
    Tensor pressures = pass.map(at -> at.get(energy(all)).over(softness(at, fractions(all))));
    noteBounds(pass, all.part(Tensor.FIELD, 0, energyField()), view, 0);
    noteBounds(pass, pressures, view, energyField());
  }

  private static void noteBounds(PassBuilder pass, Tensor values, View view, int first) {
    int count = values.size(Tensor.FIELD);
    Tensor least = pass.fold(values, Expr::min);
    Tensor greatest = pass.fold(values, Expr::max);
    pass.copy(least, view.least().part(Tensor.FIELD, first, count));
    pass.copy(greatest, view.greatest().part(Tensor.FIELD, first, count));
  }
}
