package rankine.device.pass;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;
import rankine.device.kernel.ZonePass;

/** One trip of a loop nest, which runs over every axis along which one of its tensors extends. */
public final class Iteration {
  private final List<Tensor> loads = new ArrayList<>();
  private final List<Tensor> stores = new ArrayList<>();
  private final List<Expr> results = new ArrayList<>();
  private final int[] sizes = {1, 1, 1, 1};

  Iteration() {}

  public Expr get(Tensor tensor) {
    cover(tensor);
    for (int input = 0; input < loads.size(); input++) {
      if (isSame(loads.get(input), tensor)) {
        return Expr.input(input);
      }
    }
    loads.add(tensor);
    return Expr.input(loads.size() - 1);
  }

  private static boolean isSame(Tensor one, Tensor other) {
    boolean same = one.buffer == other.buffer && one.offset == other.offset;
    for (int axis = 0; same && axis < Tensor.AXES; axis++) {
      same = one.stride(axis) == other.stride(axis);
    }
    return same;
  }

  /** All items along an axis, over which the nest then does not run. */
  public Expr[] line(Tensor tensor, int axis) {
    Expr[] line = new Expr[tensor.size(axis)];
    Arrays.setAll(line, item -> get(tensor.part(axis, item, 1)));
    return line;
  }

  public Expr[] fields(Tensor tensor) {
    return line(tensor, Tensor.FIELD);
  }

  public void set(Tensor tensor, Expr value) {
    cover(tensor);
    stores.add(tensor);
    results.add(value);
  }

  public void setLine(Tensor tensor, int axis, Expr... values) {
    for (int item = 0; item < values.length; item++) {
      set(tensor.part(axis, item, 1), values[item]);
    }
  }

  private void cover(Tensor tensor) {
    for (int axis = 0; axis < Tensor.AXES; axis++) {
      if (sizes[axis] != tensor.size(axis) && Math.min(sizes[axis], tensor.size(axis)) > 1) {
        throw new IllegalArgumentException("two tensors differ along axis " + axis);
      }
      sizes[axis] = Math.max(sizes[axis], tensor.size(axis));
    }
  }

  int[] sizes() {
    return sizes.clone();
  }

  Stream<Tensor> tensors() {
    return Stream.concat(loads.stream(), stores.stream());
  }

  /** Once the work space is laid out. Axes through which all tensors run on become one loop. */
  ZonePass.Nest nest() {
    List<Integer> axes = new ArrayList<>();
    List<Integer> counts = new ArrayList<>();
    for (int axis = 0; axis < Tensor.AXES; axis++) {
      if (sizes[axis] == 1) {
        continue;
      }
      int outer = axis;
      if (stores.stream().anyMatch(store -> store.stride(outer) == 0)) {
        throw new IllegalArgumentException("several trips would write one item");
      }
      if (!axes.isEmpty()
          && tensors()
              .allMatch(
                  each -> each.stride(outer) == counts.getFirst() * each.stride(axes.getFirst()))) {
        counts.set(0, counts.getFirst() * sizes[axis]);
      } else {
        axes.addFirst(axis);
        counts.addFirst(sizes[axis]);
      }
    }
    return new ZonePass.Nest(
        counts, accesses(loads, axes), accesses(stores, axes), Program.of(results));
  }

  private static List<ZonePass.Access> accesses(List<Tensor> tensors, List<Integer> axes) {
    return tensors.stream()
        .map(
            tensor ->
                new ZonePass.Access(
                    tensor.buffer.array,
                    tensor.buffer.start + tensor.offset,
                    axes.stream().map(tensor::stride).toList()))
        .toList();
  }
}
