package rankine.device.pass;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The memory behind tensors: one of a pass's arrays, or a piece of its work space. */
final class Buffer {
  final int array;
  private final int length;

  /** The nests that write it first and read it last. */
  private final int birth;

  private int death;

  /** In the work space, once {@link #place} has run. */
  int start;

  Buffer(int array, int length, int birth) {
    this.array = array;
    this.length = length;
    this.birth = birth;
    death = birth;
  }

  static Buffer whole(int array) {
    return new Buffer(array, 0, 0);
  }

  void usedIn(int nest) {
    death = Math.max(death, nest);
  }

  /**
   * Gives each piece the lowest place that is free all its life, the largest first. Returns the
   * work space's length.
   */
  static int place(List<Buffer> pieces) {
    List<Buffer> placed = new ArrayList<>();
    int end = 0;
    for (Buffer piece :
        pieces.stream().sorted(Comparator.comparingInt(each -> -each.length)).toList()) {
      for (Buffer other : placed) {
        if (other.birth <= piece.death
            && piece.birth <= other.death
            && other.start < piece.start + piece.length) {
          piece.start = Math.max(piece.start, other.start + other.length);
        }
      }
      placed.add(piece);
      placed.sort(Comparator.comparingInt(each -> each.start));
      end = Math.max(end, piece.start + piece.length);
    }
    return end;
  }
}
