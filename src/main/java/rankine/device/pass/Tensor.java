package rankine.device.pass;

import java.util.Arrays;

/**
 * A view of a zone's numbers, along three axes of space and one of fields. Beside a longer tensor,
 * an axis of size 1 is repeated.
 */
public final class Tensor {
  public static final int FIELD = 3;
  static final int AXES = 4;

  final Buffer buffer;
  final int offset;
  private final int[] sizes;
  private final int[] strides;

  private Tensor(Buffer buffer, int offset, int[] sizes, int[] strides) {
    this.buffer = buffer;
    this.offset = offset;
    this.sizes = sizes;
    this.strides = strides;
  }

  /** Without gaps, the first axis running fastest. */
  static Tensor dense(Buffer buffer, int offset, int[] sizes) {
    int[] strides = new int[AXES];
    for (int axis = 0, stride = 1; axis < AXES; stride *= sizes[axis++]) {
      strides[axis] = stride;
    }
    return new Tensor(buffer, offset, sizes.clone(), strides);
  }

  public static int count(int[] sizes) {
    return Arrays.stream(sizes).reduce(1, Math::multiplyExact);
  }

  static int[] with(int[] values, int axis, int value) {
    int[] changed = values.clone();
    changed[axis] = value;
    return changed;
  }

  public int size(int axis) {
    return sizes[axis];
  }

  /** Zero along an axis that is repeated. */
  int stride(int axis) {
    return sizes[axis] == 1 ? 0 : strides[axis];
  }

  /** So many items along an axis, from that one on. */
  public Tensor part(int axis, int first, int count) {
    if (first < 0 || first + count > sizes[axis]) {
      throw new IllegalArgumentException("a part reaches beyond its tensor");
    }
    return new Tensor(buffer, offset + first * strides[axis], with(sizes, axis, count), strides);
  }

  public Tensor field(int field) {
    return part(FIELD, field, 1);
  }

  /** So many fields that lie a step apart, from that one on. */
  public Tensor every(int step, int first, int count) {
    Tensor spanned = part(FIELD, first, (count - 1) * step + 1);
    return new Tensor(
        buffer,
        spanned.offset,
        with(sizes, FIELD, count),
        with(strides, FIELD, step * strides[FIELD]));
  }

  /** The first and the last item along an axis, which may be the same. */
  public Tensor ends(int axis) {
    return new Tensor(
        buffer,
        offset,
        with(sizes, axis, 2),
        with(strides, axis, (sizes[axis] - 1) * strides[axis]));
  }

  /** Another tensor, which begins so many items later in the memory of each field. */
  public Tensor within(int skipped, int[] shape) {
    Tensor inner = dense(buffer, offset + skipped, with(shape, FIELD, sizes[FIELD]));
    inner.strides[FIELD] = strides[FIELD];
    return inner;
  }
}
