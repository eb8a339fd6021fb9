package rankine.linalg;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import rankine.comm.CrystalRouter;
import rankine.device.cpu.loop.CpuArray;
import rankine.support.RunFailedException;

/** Collects entries for any rank's rows, in any order; those of one place add up. One thread. */
public final class MatrixBuilder {
  /** What {@link #build} holds for each added entry at its peak, beside the result. */
  public static final int BYTES_PER_ENTRY = 24;

  /** Entries are kept in chunks, so that growing copies nothing. */
  private static final int CHUNK = 1 << 14;

  private final RowPartition rows;
  private final RowPartition columns;
  private final Machine machine;
  private final List<Chunk> chunks = new ArrayList<>();

  /** For each other rank that has entries here: row, column and the value's bits. */
  private final IntObjectHashMap<LongArrayList> foreign = new IntObjectHashMap<>();

  private Chunk last = new Chunk();
  private int size;

  private record Chunk(int[] rows, long[] columns, double[] values) {
    Chunk() {
      this(new int[CHUNK], new long[CHUNK], new double[CHUNK]);
    }
  }

  public MatrixBuilder(Machine machine, RowPartition rows, RowPartition columns) {
    this.machine = machine;
    this.rows = rows;
    this.columns = columns;
  }

  /** Adds to the entry of a global row and column. */
  public void add(long row, long column, double value) {
    Objects.checkIndex(column, columns.total());
    if (!rows.owns(row)) {
      int owner = rows.owner(row);
      if (!foreign.containsKey(owner)) {
        foreign.put(owner, new LongArrayList());
      }
      foreign.get(owner).add(row, column, Double.doubleToRawLongBits(value));
      return;
    }
    int at = size % CHUNK;
    if (at == 0) {
      if (size >= CpuArray.MAX_LENGTH) {
        throw new RunFailedException(
            "a rank has too many matrix entries for 32-bit indices. Use more ranks.");
      }
      last = size == 0 ? last : new Chunk();
      chunks.add(last);
    }
    last.rows()[at] = (int) (row - rows.first());
    last.columns()[at] = column;
    last.values()[at] = value;
    size++;
  }

  /** Sends entries to their rows' owners, sums them, and leaves the builder empty. Collective. */
  public MatrixRows build() {
    Map<Integer, long[]> outgoing = new HashMap<>();
    for (int owner : foreign.keys().toArray()) {
      outgoing.put(owner, foreign.remove(owner).toArray());
    }
    for (long[] received : CrystalRouter.send(machine.comm(), outgoing).values()) {
      for (int k = 0; k < received.length; k += 3) {
        add(received[k], received[k + 1], Double.longBitsToDouble(received[k + 2]));
      }
    }
    Buckets buckets = sortByRow();
    machine.team().forRanges(rows.count(), (_, from, to) -> buckets.merge(from, to));
    return MatrixRows.of(
        rows,
        columns,
        (row, entries) -> buckets.fill((int) (row - rows.first()), entries),
        machine.team());
  }

  private Buckets sortByRow() {
    int[] starts = new int[rows.count() + 1];
    for (int k = 0; k < size; k++) {
      starts[chunks.get(k / CHUNK).rows()[k % CHUNK] + 1]++;
    }
    for (int row = 0; row < rows.count(); row++) {
      starts[row + 1] += starts[row];
    }
    Buckets buckets = new Buckets(starts, starts.clone(), new long[size], new double[size]);
    for (int k = 0; k < size; k++) {
      Chunk chunk = chunks.get(k / CHUNK);
      buckets.append(
          chunk.rows()[k % CHUNK], chunk.columns()[k % CHUNK], chunk.values()[k % CHUNK]);
    }
    chunks.clear();
    size = 0;
    return buckets;
  }

  /** Compressed rows with room to spare after each. */
  private record Buckets(int[] starts, int[] ends, long[] columns, double[] values) {
    void append(int row, long column, double value) {
      columns[ends[row]] = column;
      values[ends[row]++] = value;
    }

    void fill(int row, SparseRow entries) {
      for (int k = starts[row]; k < ends[row]; k++) {
        entries.add(columns[k], values[k]);
      }
    }

    void merge(int from, int to) {
      SparseRow entries = new SparseRow();
      for (int row = from; row < to; row++) {
        entries.clear();
        fill(row, entries);
        entries.merge();
        ends[row] = starts[row];
        for (int k = 0; k < entries.size(); k++) {
          append(row, entries.column(k), entries.value(k));
        }
      }
    }
  }
}
