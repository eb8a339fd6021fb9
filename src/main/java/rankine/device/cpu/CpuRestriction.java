package rankine.device.cpu;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.stream.Stream;
import rankine.device.DeviceVector;
import rankine.device.Restriction;
import rankine.device.ZoneShape;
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

  private final VectorPlans plans;
  private final int firstBatch;
  private final int batches;
  private final int chunks;

  /** Pairs of a place in the batch and a row, for SIMD moves and for loose ones. */
  private final int[] packed;

  private final int[] loose;

  /** By batch: its first packed pair, loose pair, loose pair to set aside, and place aside. */
  private final int[] packedStarts;

  private final int[] looseStarts;
  private final int[] foreignStarts;
  private final int[] asideStarts;

  /** By component: what was set aside. */
  private final double[][] aside;

  /** By chunk: pairs of a place aside and a row of that chunk. */
  private final int[][] owed;

  /** By chunk and component: its rows that are held at zero. */
  private final int[][][] fixed;

  CpuRestriction(
      Restriction restriction,
      Restriction.Part part,
      ZoneShape shape,
      Team team,
      VectorPlans plans) {
    this.plans = plans;
    int lanes = restriction.batching().lanes();
    int size = shape.nodes() * lanes;
    int[] rows = restriction.nodeRows();
    firstBatch = restriction.firstBatch(part);
    batches = restriction.endBatch(part) - firstBatch;
    chunks = Math.min(batches, team.partsFor((long) batches * lanes * shape.points(), GRAIN));
    int[] owners = owners(restriction, size);
    packedStarts = new int[batches + 1];
    looseStarts = new int[batches + 1];
    foreignStarts = new int[batches];
    asideStarts = new int[batches + 1];
    IntArrayList packedPairs = new IntArrayList();
    IntArrayList loosePairs = new IntArrayList();
    IntArrayList foreignPairs = new IntArrayList();
    IntArrayList[] owedPairs = lists(chunks);
    for (int chunk = 0, asideCount = 0; chunk < chunks; chunk++) {
      for (int batch = start(chunk); batch < start(chunk + 1); batch++) {
        int at = batch * size;
        for (int place = 0; place < size; place += lanes) {
          if (isPacked(rows, at + place, lanes, owners, chunk)) {
            packedPairs.add(place, rows[at + place]);
            continue;
          }
          for (int k = place; k < place + lanes; k++) {
            int row = rows[at + k];
            if (owners[row] == chunk) {
              loosePairs.add(k, row);
            } else {
              foreignPairs.add(k, row);
              owedPairs[owners[row]].add(asideCount++, row);
            }
          }
        }
        int index = batch - firstBatch;
        foreignStarts[index] = loosePairs.size();
        loosePairs.add(foreignPairs.buffer, 0, foreignPairs.size());
        foreignPairs.clear();
        packedStarts[index + 1] = packedPairs.size() / 2;
        looseStarts[index + 1] = loosePairs.size();
        asideStarts[index + 1] = asideCount;
      }
    }
    packed = packedPairs.toArray();
    loose = loosePairs.toArray();
    owed = arrays(owedPairs);
    aside = new double[shape.dimension()][asideStarts[batches]];
    fixed = fixedRows(restriction.fixed(), owners, shape.dimension());
  }

  private int[] owners(Restriction restriction, int size) {
    int[] owners = new int[restriction.fixed().length];
    Arrays.fill(owners, -1);
    for (int chunk = chunks - 1; chunk >= 0; chunk--) {
      for (int k = start(chunk) * size, end = start(chunk + 1) * size; k < end; k++) {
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

  /** Copies one component of a batch's nodes to the frame's scratch array, from {@code at} on. */
  void gather(Frame frame, int batch, DeviceVector vector, int component, int at) {
    int index = batch - firstBatch;
    movePacked(plans.gather, frame, index, vector, component, at);
    double[] scratch = frame.scratch;
    double[] data = frame.arrays[VectorPlans.ROWS];
    int origin = frame.origins[VectorPlans.ROWS];
    for (int k = looseStarts[index], end = looseStarts[index + 1]; k < end; k += 2) {
      scratch[at + loose[k]] = data[origin + loose[k + 1]];
    }
  }

  /** Adds or subtracts one component of a batch's nodes; {@link #settle} completes the sum. */
  void scatter(
      Frame frame, int batch, int at, boolean subtract, DeviceVector vector, int component) {
    int index = batch - firstBatch;
    movePacked(
        subtract ? plans.scatterSubtract : plans.scatterAdd, frame, index, vector, component, at);
    double sign = subtract ? -1 : 1;
    double[] scratch = frame.scratch;
    double[] data = frame.arrays[VectorPlans.ROWS];
    int origin = frame.origins[VectorPlans.ROWS];
    int foreign = foreignStarts[index];
    for (int k = looseStarts[index]; k < foreign; k += 2) {
      int row = origin + loose[k + 1];
      data[row] = Math.fma(sign, scratch[at + loose[k]], data[row]);
    }
    double[] setAside = aside[component];
    for (int k = foreign, place = asideStarts[index]; k < looseStarts[index + 1]; k += 2) {
      setAside[place++] = sign * scratch[at + loose[k]];
    }
  }

  private void movePacked(
      Plan plan, Frame frame, int index, DeviceVector vector, int component, int at) {
    frame.bind(VectorPlans.ROWS, vector.data(), component * vector.stride());
    frame.table = packed;
    frame.from = packedStarts[index];
    frame.to = packedStarts[index + 1];
    frame.origins[Frame.SCRATCH] = at;
    plan.run(frame);
    frame.origins[Frame.SCRATCH] = CpuArray.ORIGIN;
  }

  /** Once all chunks have scattered: adds what was set aside for one, and clears its fixed rows. */
  void settle(int chunk, DeviceVector vector, int component) {
    double[] data = CpuArray.of(vector.data());
    int origin = CpuArray.ORIGIN + component * vector.stride();
    int[] pairs = owed[chunk];
    double[] setAside = aside[component];
    for (int k = 0; k < pairs.length; k += 2) {
      data[origin + pairs[k + 1]] += setAside[pairs[k]];
    }
    for (int row : fixed[chunk][component]) {
      data[origin + row] = 0;
    }
  }
}
