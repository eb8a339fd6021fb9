package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Script;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.ZoneShape;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** A rank's zones, dealt to its threads: each has the same chunk of each part in every kernel. */
final class Chunks {
  /** The least points for which another thread pays. */
  private static final int GRAIN = 2048;

  final Restriction restriction;
  final ZoneShape shape;
  final Team team;
  final int lanes;

  /** Between the components of a continuous vector. */
  final int stride;

  /** By the parts' order. */
  final CpuRestriction[] parts;

  private final int threads;

  /** Writes the script of one chunk of a part. */
  @FunctionalInterface
  interface Author {
    Script write(CpuRestriction part, int chunk);
  }

  Chunks(Restriction restriction, ZoneShape shape, Team team) {
    this.restriction = restriction;
    this.shape = shape;
    this.team = team;
    lanes = restriction.batching().lanes();
    stride = DeviceVector.strideFor(restriction.fixed().length);
    int batches = restriction.batches();
    threads = Math.clamp(batches, 1, team.partsFor((long) batches * lanes * shape.points(), GRAIN));
    parts =
        Arrays.stream(cuts(0))
            .map(cuts -> new CpuRestriction(restriction, shape, cuts))
            .toArray(CpuRestriction[]::new);
  }

  /**
   * By part: each thread's first batch, and the end of the last.
   *
   * @param otherWork what the first thread does while the interior is swept, in points
   */
  int[][] cuts(long otherWork) {
    int batches = restriction.batches();
    int borderBatches = restriction.endBatch(Restriction.Part.BORDER);
    int spared =
        Math.clamp(
            otherWork / lanes / shape.points(),
            0,
            (batches - borderBatches) / Math.max(1, threads - 1));
    int[] border = new int[threads + 1];
    int[] interior = new int[threads + 1];
    interior[0] = borderBatches;
    for (int thread = 1; thread <= threads; thread++) {
      // The interior evens out what the border leaves uneven.
      border[thread] = Ints.shareStart(borderBatches, threads, thread);
      int end = Ints.shareStart(batches + spared, threads, thread) - spared;
      interior[thread] =
          Math.clamp(borderBatches + end - border[thread], interior[thread - 1], batches);
    }
    return new int[][] {border, interior};
  }

  /** The same where nothing is hidden behind the interior: all batches count as the border. */
  int[][] wholeCuts() {
    int[][] cuts = new int[2][threads + 1];
    Arrays.setAll(cuts[0], thread -> Ints.shareStart(restriction.batches(), threads, thread));
    return cuts;
  }

  static int number(Restriction.Part part) {
    return part == Restriction.Part.BORDER ? 0 : 1;
  }

  /** A continuous vector's memory. Scripts reach into it unchecked, so its shape must be right. */
  DoubleArray data(DeviceVector vector, int components) {
    if (vector.stride() != stride || vector.data().length() < (long) components * stride) {
      throw new IllegalArgumentException("the vector is not of this mesh's continuous layout");
    }
    return vector.data();
  }

  /** An array with that many numbers for each zone, batched; checked likewise. */
  DoubleArray data(DoubleArray array, int perZone) {
    if (array.length() < restriction.batching().length(restriction.zones(), perZone)) {
      throw new IllegalArgumentException("the array is too short for this mesh's zones");
    }
    return array;
  }

  /** The threads that have a chunk. */
  int threads() {
    return threads;
  }

  /** One for each thread, in its own memory. */
  Frame[] frames(int scratchDoubles) {
    Frame[] frames = new Frame[threads()];
    team.run(frames.length, thread -> frames[thread] = new Frame(scratchDoubles));
    return frames;
  }

  /** By part and chunk. */
  Script[][] scripts(Author author) {
    Script[][] scripts = new Script[parts.length][];
    for (int k = 0; k < parts.length; k++) {
      CpuRestriction part = parts[k];
      scripts[k] = new Script[part.chunks()];
      Script[] ofPart = scripts[k];
      team.run(ofPart.length, chunk -> ofPart[chunk] = author.write(part, chunk));
    }
    return scripts;
  }
}
