package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.MoveLoops.End;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.loop.PairTable;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.ZoneShape;

/**
 * Gather and scatter for one part of the zones, which is cut into a chunk for each thread.
 *
 * <p>Where a batch's lanes find a node in consecutive rows, the move is one SIMD load or store;
 * other nodes are loose and move one by one. A row belongs to the first chunk that touches it.
 * Later chunks set their contributions aside, and the owner adds them afterwards in a fixed order:
 * no locks, no colours, and the same bits in every run.
 */
final class CpuRestriction {
  /** The slot of the vector that is scattered to. */
  static final int TARGET = Frame.SLOTS - 1;

  /** The slot of what is set aside. */
  static final int ASIDE = Frame.SLOTS - 2;

  /** Small batches move in groups of up to this many doubles, which spreads the cost of a loop. */
  private static final int GROUP_DOUBLES = 512;

  private static final int PACKED = 0;
  private static final int LOOSE = 1;

  /** Loose moves to rows of other chunks. */
  private static final int FOREIGN = 2;

  /** Each foreign move's number, with its row, by the row's chunk. */
  private static final int OWED = 3;

  /** Components that are held at zero, with their rows. */
  private static final int FIXED = 4;

  /** The components that the force drops, with their rows. */
  private static final int FORCE_FIXED = 5;

  private final int firstBatch;
  private final int batches;
  private final int chunks;

  /** Each chunk's first batch, and the end of the last. */
  private final int[] cuts;

  private final int components;
  private final int batchDoubles;
  private final int groupSize;

  /** Pairs of a place in a group of batches and a row, kind after kind. */
  private final int[] table;

  /** By kind: the first pair of each batch, of each chunk, or of each chunk's component. */
  private final int[][] starts = new int[FORCE_FIXED + 1][];

  /** By foreign move and component. */
  private final DoubleArray aside;

  /**
   * Where a vector's components lie in the scratch array, and in its own.
   *
   * @param at the first component's distance from the scratch array's origin
   */
  record Layout(int components, int at, int scratchStride, int vectorStride) {
    /** For a region's fields from that one on. */
    static Layout of(Region region, int field, int components, int lanes, int vectorStride) {
      int at = region.scratchIndex(field, lanes) - CpuArray.ORIGIN;
      return new Layout(components, at, region.fieldStride() * lanes, vectorStride);
    }
  }

  CpuRestriction(Restriction restriction, ZoneShape shape, int[] cuts) {
    int lanes = restriction.batching().lanes();
    components = shape.dimension();
    batchDoubles = shape.nodes() * lanes;
    groupSize = groupSize(shape, lanes);
    this.cuts = cuts;
    firstBatch = cuts[0];
    batches = cuts[cuts.length - 1] - firstBatch;
    chunks = batches == 0 ? 0 : cuts.length - 1;

    int[] owners = owners(restriction);
    IntArrayList[] moves = PairTable.lists(FOREIGN + 1);
    IntArrayList[] owed = PairTable.lists(chunks);
    Arrays.setAll(starts, _ -> new int[Math.max(batches, chunks * components) + 1]);
    for (int batch = firstBatch, chunk = 0; batch < firstBatch + batches; batch++) {
      while (batch == start(chunk + 1)) {
        chunk++;
      }
      for (int at = batch * batchDoubles; at < (batch + 1) * batchDoubles; at += lanes) {
        sort(restriction.nodeRows(), at, lanes, owners, chunk, moves, owed);
      }
      for (int kind = 0; kind < moves.length; kind++) {
        starts[kind][batch - firstBatch + 1] = moves[kind].size() / 2;
      }
    }
    IntArrayList pairs = new IntArrayList(0);
    for (int kind = 0; kind < moves.length; kind++) {
      for (int batch = 0; batch <= batches; batch++) {
        starts[kind][batch] += pairs.size() / 2;
      }
      pairs.add(moves[kind].buffer, 0, moves[kind].size());
    }
    join(owed, starts[OWED], pairs);
    join(fixedRows(restriction.fixed(), owners), starts[FIXED], pairs);
    join(fixedRows(restriction.forceFixed(), owners), starts[FORCE_FIXED], pairs);
    table = pairs.toArray();
    aside = new CpuArray((long) components * foreignMoves());
  }

  /** Lists the moves of one node of a batch. */
  private void sort(
      int[] rows,
      int at,
      int lanes,
      int[] owners,
      int chunk,
      IntArrayList[] moves,
      IntArrayList[] owed) {
    int place = at % (groupSize * batchDoubles);
    int run = 0;
    while (run < lanes && rows[at + run] == rows[at] + run && owners[rows[at + run]] == chunk) {
      run++;
    }
    for (int lane = 0; lane < (run == lanes ? 1 : lanes); lane++) {
      int row = rows[at + lane];
      if (owners[row] != chunk) {
        owed[owners[row]].add(moves[FOREIGN].size() / 2, row);
      }
      moves[run == lanes ? PACKED : owners[row] == chunk ? LOOSE : FOREIGN].add(place + lane, row);
    }
  }

  private static void join(IntArrayList[] lists, int[] firstPairs, IntArrayList pairs) {
    firstPairs[0] = pairs.size() / 2;
    for (int k = 0; k < lists.length; k++) {
      pairs.add(lists[k].buffer, 0, lists[k].size());
      firstPairs[k + 1] = pairs.size() / 2;
    }
  }

  /** The batches in a group, a power of two. */
  static int groupSize(ZoneShape shape, int lanes) {
    return Integer.highestOneBit(Math.max(1, GROUP_DOUBLES / (shape.nodes() * lanes)));
  }

  private int[] owners(Restriction restriction) {
    int[] owners = new int[batches == 0 ? 0 : restriction.fixed().length];
    int[] rows = restriction.nodeRows();
    Arrays.fill(owners, -1);
    for (int chunk = chunks - 1; chunk >= 0; chunk--) {
      int end = start(chunk + 1) * batchDoubles;
      for (int k = start(chunk) * batchDoubles; k < end; k++) {
        owners[rows[k]] = chunk;
      }
    }
    return owners;
  }

  private IntArrayList[] fixedRows(byte[] masks, int[] owners) {
    IntArrayList[] found = PairTable.lists(chunks * components);
    for (int row = 0; row < owners.length; row++) {
      for (int c = 0; masks[row] != 0 && owners[row] >= 0 && c < components; c++) {
        if (((masks[row] >> c) & 1) != 0) {
          found[owners[row] * components + c].add(c, row);
        }
      }
    }
    return found;
  }

  private int foreignMoves() {
    return starts[FOREIGN][batches] - starts[FOREIGN][0];
  }

  int chunks() {
    return chunks;
  }

  /** A chunk's first batch, which is also the end of the chunk before. */
  int start(int chunk) {
    return cuts[chunk];
  }

  /** The end of the group that a batch is in. */
  int groupEnd(int batch) {
    return (batch | (groupSize - 1)) + 1;
  }

  /** Where the group would start in the scratch array, with that batch at the layout's place. */
  private int groupStart(int batch, Layout layout) {
    return layout.at - (batch & (groupSize - 1)) * batchDoubles;
  }

  private void move(ScriptBuilder script, Plan plan, int kind, int from, int to, int[] shifts) {
    script.run(plan, starts[kind][from - firstBatch], starts[kind][to - firstBatch], shifts);
  }

  /** Copies some batches of one group to the scratch array. */
  void gather(ScriptBuilder script, ZoneMoves moves, int from, int to, Layout layout) {
    int[] shifts =
        MoveLoops.shifts(
            layout.components,
            0,
            layout.vectorStride,
            groupStart(from, layout),
            layout.scratchStride);
    move(script, moves.packed(), PACKED, from, to, shifts);
    move(script, moves.loose(), LOOSE, from, to, shifts);
    move(script, moves.loose(), FOREIGN, from, to, shifts);
  }

  /** The transpose of {@link #gather}; {@link #settlement} completes the sum. */
  void scatter(ScriptBuilder script, Scatter moves, int from, int to, Layout layout) {
    int group = groupStart(from, layout);
    int count = layout.components;
    int[] shifts = MoveLoops.shifts(count, group, layout.scratchStride, 0, layout.vectorStride);
    move(script, moves.own.packed(), PACKED, from, to, shifts);
    move(script, moves.own.loose(), LOOSE, from, to, shifts);
    shifts =
        MoveLoops.shifts(count, group, layout.scratchStride, -starts[FOREIGN][0], foreignMoves());
    move(script, moves.setAside, FOREIGN, from, to, shifts);
  }

  /** The loops that add or subtract zones' values at the rows of the {@link #TARGET}. */
  record Scatter(ZoneMoves own, Plan setAside, Plan settle, Plan clear) {
    static Scatter of(Kind kind, int lanes, int components) {
      End rows = new End(TARGET, 1);
      return new Scatter(
          ZoneMoves.scatter(kind, lanes, components, TARGET),
          MoveLoops.of(
              Kind.COPY,
              1,
              components,
              new End(Frame.SCRATCH, 0),
              new End(ASIDE, MoveLoops.IN_TURN)),
          MoveLoops.of(kind, 1, components, new End(ASIDE, 0), rows),
          MoveLoops.of(Kind.CLEAR, 1, 1, rows, rows));
    }
  }

  /** Once all chunks have scattered: adds what was set aside for one, and clears its fixed rows. */
  Script settlement(int chunk, Scatter moves, Layout layout, boolean ofForce) {
    int[] fixed = starts[ofForce ? FORCE_FIXED : FIXED];
    ScriptBuilder script = new ScriptBuilder();
    int[] shifts = MoveLoops.shifts(layout.components, 0, foreignMoves(), 0, layout.vectorStride);
    script.run(moves.settle, starts[OWED][chunk], starts[OWED][chunk + 1], shifts);
    for (int c = 0, list = chunk * components; c < layout.components; c++, list++) {
      script.run(moves.clear, fixed[list], fixed[list + 1], 0, c * layout.vectorStride);
    }
    return finish(script);
  }

  /** For a script that gathers or scatters. */
  Script finish(ScriptBuilder script) {
    return script.build(table);
  }

  /** Before a script that scatters or settles. */
  void bindTarget(Frame frame, DoubleArray target) {
    frame.bind(TARGET, target, 0);
    frame.bind(ASIDE, aside, 0);
  }
}
