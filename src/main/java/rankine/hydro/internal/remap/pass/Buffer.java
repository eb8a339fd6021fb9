package rankine.hydro.internal.remap.pass;

/** The memory behind tensors: one of a pass's arrays, or a piece of its work space. */
final class Buffer {
  final int array;

  /** Of a piece, and whether it is filled before the first nest. */
  final int length;

  final boolean isGathered;

  /** In the work space, once {@link Schedule#place} has run. */
  int start;

  Buffer(int array, int length, boolean isGathered) {
    this.array = array;
    this.length = length;
    this.isGathered = isGathered;
  }

  static Buffer whole(int array) {
    return new Buffer(array, 0, false);
  }
}
