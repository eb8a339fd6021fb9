package rankine.fem.assembly;

import rankine.device.Batching;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.PointProgram;
import rankine.device.kernel.ZoneShape;

/**
 * How full assembly goes through a rank's zones: so many at a time that the work space stays in a
 * CPU's cache, or fills a GPU.
 *
 * @param zones in a whole chunk
 */
public record ChunkPlan(FieldProgram program, int zones) {
  /** Full assembly keeps each zone's data together. */
  public static final Batching BATCHING = new Batching(1, 1);

  private static final long DOUBLES_PER_THREAD = 1 << 17;
  private static final long DOUBLES_ON_GPU = 1 << 25;

  /** For about that many zones on the rank. */
  public static ChunkPlan of(FieldProgram program, long rankZones, boolean gpu, int threads) {
    long fitting =
        (gpu ? DOUBLES_ON_GPU : DOUBLES_PER_THREAD * threads)
            / new ChunkPlan(program, 1).workDoubles();
    return new ChunkPlan(program, (int) Math.max(1, Math.min(fitting, rankZones)));
  }

  public PointProgram pointProgram() {
    return new PointProgram(
        program.function().program(), program.function().inputs().size(), stride());
  }

  /** The distance between two strips of a chunk's points. */
  int stride() {
    return PointProgram.strideFor(zones * program.shape().points());
  }

  /** The room for {@link AssemblyKernels#spread}, which forms force and mass matrices. */
  long spreadDoubles() {
    ZoneShape shape = program.shape();
    return (long) zones
        * shape.points()
        * Math.max(
            shape.l2Dofs() * shape.dimension() * program.function().forceTerms(), shape.nodes());
  }

  /** About the whole work space. */
  public long workDoubles() {
    return spreadDoubles()
        + (long) zones * program.shape().points() * program.function().inputs().size();
  }

  /** Work on the zones from {@code first} up to {@code first + count}. */
  @FunctionalInterface
  interface Body {
    void run(int first, int count);
  }

  void forEach(int rankZones, Body body) {
    for (int first = 0; first < rankZones; first += zones) {
      body.run(first, Math.min(zones, rankZones - first));
    }
  }
}
