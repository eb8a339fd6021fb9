package rankine.device.cpu.internal.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.stream.Stream;
import rankine.device.DeviceVector;
import rankine.device.Restriction;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.CpuArray;
import rankine.device.cpu.internal.codegen.Frame;
import rankine.device.cpu.internal.codegen.Plan;
import rankine.device.cpu.internal.vector.VectorPlans;
import rankine.support.Ints;
import rankine.support.Team;

/**
 * Gather and scatter for one part of the zones, which is cut into a chunk for each thread.
 *
 * <p>Where a batch's lanes find a node in consecutive rows, the move is one SIMD load or store;
 * other nodes are loose and move one by one. A row belongs to the first chunk that touches it.
 * Later chunks set their contributions aside, and the owner adds them afterwards in a fixed order:
 * no locks, no colours, and the same bits in every run.
 */
final class CpuRestriction {
  /** The least points for which another thread pays. */
  private static final int GRAIN = 2048;

  /** Small batches move in groups of up to this many doubles, which spreads the cost of a call. */
  private static final int GROUP_DOUBLES = 512;

  private final VectorPlans plans;
  private final int firstBatch;
  private final int batches;
  private final int chunks;
  private final int batchDoubles;
  private final int groupSize;
  private final Moves packed;
  private final Moves loose;

  /** Loose moves to rows of other chunks. */
  private final Moves foreign;

  /** By component and foreign move: what was set aside. */
  private final double[][] aside;

  /** By chunk: the foreign moves that go to its rows. */
  private final int[][] owed;

  /** By chunk and component: its rows that are held at zero. */
  private final int[][][] fixed;

  /**
   * Pairs of a place in a group of batches and a row.
   *
   * @param starts each batch's first pair, and the end of the last
   */
  private record Moves(int[] pairs, int[] starts) {}

  CpuRestriction(
      Restriction restriction,
      Restriction.Part part,
      ZoneShape shape,
      Team team,
      VectorPlans plans) {
    this.plans = plans;
    int lanes = restriction.batching().lanes();
    int[] rows = restriction.nodeRows();
    batchDoubles = shape.nodes() * lanes;
    groupSize = groupSize(shape, lanes);
    firstBatch = restriction.firstBatch(part);
    batches = restriction.endBatch(part) - firstBatch;
    chunks = Math.min(batches, team.partsFor((long) batches * lanes * shape.points(), GRAIN));
    int[] owners = owners(restriction);
    IntArrayList[] pairs = lists(3);
    int[][] starts = new int[pairs.length][batches + 1];
    IntArrayList[] owedMoves = lists(chunks);
    for (int batch = firstBatch, chunk = 0; batch < firstBatch + batches; batch++) {
      chunk += batch == start(chunk + 1) ? 1 : 0;
      for (int at = batch * batchDoubles; at < (batch + 1) * batchDoubles; at += lanes) {
        int place = at % (groupSize * batchDoubles);
        boolean whole = isPacked(rows, at, lanes, owners, chunk);
        for (int lane = 0; lane < (whole ? 1 : lanes); lane++) {
          int row = rows[at + lane];
          if (owners[row] != chunk) {
            owedMoves[owners[row]].add(pairs[2].size() / 2);
          }
          pairs[whole ? 0 : owners[row] == chunk ? 1 : 2].add(place + lane, row);
        }
      }
      for (int kind = 0; kind < pairs.length; kind++) {
        starts[kind][batch - firstBatch + 1] = pairs[kind].size() / 2;
      }
    }
    packed = new Moves(pairs[0].toArray(), starts[0]);
    loose = new Moves(pairs[1].toArray(), starts[1]);
    foreign = new Moves(pairs[2].toArray(), starts[2]);
    owed = arrays(owedMoves);
    aside = new double[shape.dimension()][foreign.starts[batches]];
    fixed = fixedRows(restriction.fixed(), owners, shape.dimension());
  }

  /** The batches in a group, a power of two. */
  static int groupSize(ZoneShape shape, int lanes) {
    return Integer.highestOneBit(Math.max(1, GROUP_DOUBLES / (shape.nodes() * lanes)));
  }

  private int[] owners(Restriction restriction) {
    int[] owners = new int[restriction.fixed().length];
    Arrays.fill(owners, -1);
    for (int chunk = chunks - 1; chunk >= 0; chunk--) {
      for (int k = start(chunk) * batchDoubles, end = start(chunk + 1) * batchDoubles;
          k < end;
          k++) {
        owners[restriction.nodeRows()[k]] = chunk;
      }
    }
    return owners;
  }

  private static boolean isPacked(int[] rows, int at, int lanes, int[] owners, int chunk) {
    for (int lane = 0; lane < lanes; lane++) {
      if (rows[at + lane] != rows[at] + lane || owners[rows[at + lane]] != chunk) {
        return false;
      }
    }
    return true;
  }

  private int[][][] fixedRows(byte[] masks, int[] owners, int components) {
    IntArrayList[] found = lists(chunks * components);
    for (int row = 0; row < masks.length; row++) {
      for (int c = 0; masks[row] != 0 && owners[row] >= 0 && c < components; c++) {
        if (((masks[row] >> c) & 1) != 0) {
          found[owners[row] * components + c].add(row);
        }
      }
    }
    int[][][] rows = new int[chunks][][];
    Arrays.setAll(
        rows,
        chunk -> arrays(Arrays.copyOfRange(found, chunk * components, (chunk + 1) * components)));
    return rows;
  }

  private static IntArrayList[] lists(int count) {
    return Stream.generate(IntArrayList::new).limit(count).toArray(IntArrayList[]::new);
  }

  private static int[][] arrays(IntArrayList[] lists) {
    return Arrays.stream(lists).map(IntArrayList::toArray).toArray(int[][]::new);
  }

  int chunks() {
    return chunks;
  }

  /** A chunk's first batch, which is also the end of the chunk before. */
  int start(int chunk) {
    return firstBatch + Ints.shareStart(batches, chunks, chunk);
  }

  /** The end of the group that a batch is in. */
  int groupEnd(int batch) {
    return (batch | (groupSize - 1)) + 1;
  }

  int batchDoubles() {
    return batchDoubles;
  }

  /** Copies one component of some batches of one group to the scratch array, from {@code at} on. */
  void gather(Frame frame, int from, int to, DeviceVector vector, int component, int at) {
    int group = movePacked(plans.gather, frame, from, to, vector, component, at);
    double[] data = frame.arrays[VectorPlans.ROWS];
    int origin = frame.origins[VectorPlans.ROWS];
    copy(loose, from - firstBatch, to - firstBatch, data, origin, frame.scratch, group);
    copy(foreign, from - firstBatch, to - firstBatch, data, origin, frame.scratch, group);
  }

  private static void copy(
      Moves moves, int from, int to, double[] data, int origin, double[] scratch, int group) {
    int[] pairs = moves.pairs;
    for (int k = 2 * moves.starts[from], end = 2 * moves.starts[to]; k < end; k += 2) {
      scratch[group + pairs[k]] = data[origin + pairs[k + 1]];
    }
  }

  /** The transpose of {@link #gather}, added or subtracted; {@link #settle} completes the sum. */
  void scatter(
      Frame frame, int from, int to, int at, boolean subtract, DeviceVector vector, int component) {
    int group =
        movePacked(
            subtract ? plans.scatterSubtract : plans.scatterAdd,
            frame,
            from,
            to,
            vector,
            component,
            at);
    double sign = subtract ? -1 : 1;
    double[] scratch = frame.scratch;
    double[] data = frame.arrays[VectorPlans.ROWS];
    int origin = frame.origins[VectorPlans.ROWS];
    int[] pairs = loose.pairs;
    for (int k = 2 * loose.starts[from - firstBatch], end = 2 * loose.starts[to - firstBatch];
        k < end;
        k += 2) {
      int row = origin + pairs[k + 1];
      data[row] = Math.fma(sign, scratch[group + pairs[k]], data[row]);
    }
    double[] setAside = aside[component];
    for (int move = foreign.starts[from - firstBatch], end = foreign.starts[to - firstBatch];
        move < end;
        move++) {
      setAside[move] = sign * scratch[group + foreign.pairs[2 * move]];
    }
  }

  /**
   * Returns where the group would start in the scratch array, with batch {@code from} at {@code
   * at}.
   */
  private int movePacked(
      Plan plan, Frame frame, int from, int to, DeviceVector vector, int component, int at) {
    int group = at - (from & (groupSize - 1)) * batchDoubles;
    frame.bind(VectorPlans.ROWS, vector.data(), component * vector.stride());
    frame.table = packed.pairs;
    frame.from = packed.starts[from - firstBatch];
    frame.to = packed.starts[to - firstBatch];
    frame.origins[Frame.SCRATCH] = group;
    plan.run(frame);
    frame.origins[Frame.SCRATCH] = CpuArray.ORIGIN;
    return group;
  }

  /** Once all chunks have scattered: adds what was set aside for one, and clears its fixed rows. */
  void settle(int chunk, DeviceVector vector, int component) {
    double[] data = CpuArray.of(vector.data());
    int origin = CpuArray.ORIGIN + component * vector.stride();
    double[] setAside = aside[component];
    for (int move : owed[chunk]) {
      data[origin + foreign.pairs[2 * move + 1]] += setAside[move];
    }
    for (int row : fixed[chunk][component]) {
      data[origin + row] = 0;
    }
  }
}
