package rankine.fem.assembly;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointField.Space;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.PointTerm;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.Rule;
import rankine.fem.pass.Maps;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.Spaces;

/**
 * A {@link PointFunction} on simplices. Each point interpolates its own inputs, so the work space
 * holds little more than the nodes.
 */
final class UpdatePass {
  private final Spaces spaces;
  private final PointFunction function;
  private final PassBuilder pass;
  private final Supplier<FieldValues> fields;
  private final Map<PointField, Tensor> tensors = new HashMap<>();

  /** By the axis of a derivative, or {@link PointTerm#VALUE}. */
  private final Map<Integer, Tensor> tables = new HashMap<>();

  private final Tensor localValues;

  UpdatePass(
      Spaces spaces,
      PointFunction function,
      PassBuilder pass,
      Supplier<FieldValues> fields,
      PassKernels.Indices nodeRows) {
    this.spaces = spaces;
    this.function = function;
    this.pass = pass;
    this.fields = fields;
    Rule rule = spaces.rule();
    for (PointField field : function.arrays()) {
      tensors.put(
          field, field.space() == Space.CONTINUOUS ? gather(field, nodeRows) : array(field));
    }
    tensors.put(PointField.WEIGHT, pass.constant(rule.weights(), Maps.rows(rule.values(), 1)));
    for (int axis = function.readsValues() ? PointTerm.VALUE : 0;
        axis < spaces.dimension();
        axis++) {
      tables.put(
          axis,
          Maps.table(pass, (axis < 0 ? rule.values() : rule.gradients().get(axis)).expanded()));
    }
    localValues = Maps.table(pass, rule.localValues().expanded());
  }

  private Tensor gather(PointField field, PassKernels.Indices nodeRows) {
    return pass.gather(
        () ->
            new PassKernels.Source(
                nodeRows, fields.get().array(field), 0, fields.get().vector(field).stride()),
        Maps.columns(spaces.rule().values(), spaces.dimension()));
  }

  private Tensor array(PointField field) {
    int perZone = field.inZone(spaces.shape());
    return pass.current(
        () -> fields.get().array(field), new int[] {perZone / field.count(), 1, 1, field.count()});
  }

  private Tensor tensor(PointTerm term) {
    return Objects.requireNonNull(tensors.get(term.field())).field(term.component());
  }

  /** Keeps the function's stored numbers at each point, and each zone's largest rate. */
  void write(DoubleArray stored, DoubleArray rates) {
    Tensor kept = pass.array(stored, Maps.rows(spaces.rule().values(), function.stored()));
    List<Tensor> scalars =
        IntStream.range(0, function.runValues())
            .mapToObj(k -> pass.scalar(() -> fields.get().runValues(function)[k]))
            .toList();
    List<Tensor> largest = new ArrayList<>(List.of(pass.array(rates, RowPasses.fields(1))));
    Tensor candidates =
        pass.mapFields(
            at -> {
              List<Expr> outputs =
                  function
                      .program()
                      .apply(
                          input -> {
                            PointTerm term = function.inputs().get(input);
                            return term.field().space() == Space.RUN
                                ? at.get(scalars.get(input - function.firstRunInput()))
                                : read(at, term);
                          });
              at.setLine(
                  kept,
                  Tensor.FIELD,
                  outputs.subList(1, 1 + function.stored()).toArray(Expr[]::new));
              List<Expr> folded = new ArrayList<>(List.of(outputs.getFirst()));
              for (int k = 1 + function.stored(); k < outputs.size(); k++) {
                PointTerm term = function.outputs().get(k);
                if (term.field().space() == Space.POINT) {
                  at.set(tensor(term), outputs.get(k));
                } else {
                  folded.add(outputs.get(k).max(Expr.ZERO));
                  largest.add(tensor(term));
                }
              }
              return folded.toArray(Expr[]::new);
            });
    Tensor most = pass.fold(candidates, Expr::max);
    pass.each(
        at ->
            IntStream.range(0, largest.size())
                .forEach(k -> at.set(largest.get(k), at.get(most.field(k)))));
  }

  private Expr read(Iteration at, PointTerm term) {
    return switch (term.field().space()) {
      case CONTINUOUS ->
          Expr.dot(
              at.fields(Objects.requireNonNull(tables.get(term.axis()))), at.line(tensor(term), 0));
      case DISCONTINUOUS -> Expr.dot(at.fields(localValues), at.line(tensor(term), 0));
      case POINT, ZONE, RUN, RULE -> at.get(tensor(term));
    };
  }
}
