package rankine.mesh.topology;

import com.carrotsearch.hppc.IntArrayList;
import java.util.stream.IntStream;

/**
 * Numbers the edges or the faces of zones, in the order in which the zones first name them.
 *
 * <p>Each vertex has a small hash table of the parts whose lowest vertex it is. Near zones name
 * near vertices, so a search stays in cache, where one large table would miss it every time.
 */
public final class SharedParts {
  /** The ints of a {@link Key} that its table does not imply. */
  private static final int KEY_SIZE = 3;

  private final int partsEach;
  private final int[] numbers;

  /** By vertex: where its table starts among the slots. */
  private final int[] tables;

  /** A part's number plus 1, or 0 if the slot is free. */
  private final int[] slots;

  private final IntArrayList keys = new IntArrayList();

  /**
   * A part's lowest vertex, that vertex's two neighbours in ascending order, and a quadrilateral's
   * fourth.
   */
  private record Key(int lowest, int low, int high, int opposite) {
    static Key of(int[] vertices, int first, int[] part) {
      int at = 0;
      for (int i = 1; i < part.length; i++) {
        at = vertices[first + part[i]] < vertices[first + part[at]] ? i : at;
      }
      int after = vertices[first + part[at + 1 == part.length ? 0 : at + 1]];
      int before = vertices[first + part[at == 0 ? part.length - 1 : at - 1]];
      return new Key(
          vertices[first + part[at]],
          Math.min(after, before),
          Math.max(after, before),
          part.length == 4 ? vertices[first + part[at ^ 2]] : 0);
    }

    /** A slot from 0 to below the size. */
    int hash(int size) {
      int mixed = ((low * 0x9E3779B1 + high) * 0x9E3779B1 + opposite) * 0x9E3779B1;
      return (int) ((Integer.toUnsignedLong(mixed) * size) >>> Integer.SIZE);
    }
  }

  /**
   * Numbers the parts.
   *
   * @param vertices {@code zoneSize} for each zone in turn, all below {@code vertexCount}
   * @param parts the local vertices of a zone's parts; those of a quadrilateral go round it
   */
  public SharedParts(int vertexCount, int zoneSize, int[] vertices, int[][] parts) {
    partsEach = parts.length;
    numbers = new int[Math.multiplyExact(vertices.length / zoneSize, partsEach)];
    tables = new int[vertexCount + 1];
    for (int first = 0; first < vertices.length; first += zoneSize) {
      for (int[] part : parts) {
        int lowest = Integer.MAX_VALUE;
        for (int local : part) {
          lowest = Math.min(lowest, vertices[first + local]);
        }
        tables[lowest + 1]++;
      }
    }
    // A slot for each mention, and a spare one that ends every search.
    for (int vertex = 0; vertex < vertexCount; vertex++) {
      tables[vertex + 1] = Math.addExact(tables[vertex], tables[vertex + 1] + 1);
    }
    slots = new int[tables[vertexCount]];
    for (int first = 0, k = 0; first < vertices.length; first += zoneSize) {
      for (int[] part : parts) {
        numbers[k++] = add(Key.of(vertices, first, part));
      }
    }
  }

  private int add(Key key) {
    int slot = slot(key);
    if (slots[slot] == 0) {
      keys.add(key.low(), key.high());
      keys.add(key.opposite());
      slots[slot] = count();
    }
    return slots[slot] - 1;
  }

  /** The slot that holds a part, or the free one where it belongs. */
  private int slot(Key key) {
    int start = tables[key.lowest()];
    int end = tables[key.lowest() + 1];
    int slot = start + key.hash(end - start);
    while (slots[slot] != 0 && !holds(slots[slot] - 1, key)) {
      slot = slot + 1 == end ? start : slot + 1;
    }
    return slot;
  }

  private boolean holds(int number, Key key) {
    int at = KEY_SIZE * number;
    return keys.buffer[at] == key.low()
        && keys.buffer[at + 1] == key.high()
        && keys.buffer[at + 2] == key.opposite();
  }

  /** How many different parts there are. */
  public int count() {
    return keys.size() / KEY_SIZE;
  }

  public int number(int zone, int part) {
    return numbers[zone * partsEach + part];
  }

  /** The number of the part with these vertices, which go round it; -1 if there is none. */
  public int find(int[] vertices) {
    return slots[slot(Key.of(vertices, 0, IntStream.range(0, vertices.length).toArray()))] - 1;
  }
}
