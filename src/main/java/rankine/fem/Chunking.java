package rankine.fem;

import rankine.device.Batching;
import rankine.device.PointProgram;
import rankine.device.ZoneProgram;

/**
 * A {@link ChunkPlan} for a program with numbered inputs.
 *
 * @param zones in a whole chunk
 */
public record Chunking(ZoneProgram program, int zones) {
  /** Full assembly keeps each zone's data together. */
  public static final Batching BATCHING = new Batching(1, 1);

  /** For about that many zones on the rank. */
  public static Chunking of(ZoneProgram program, long rankZones, boolean gpu, int threads) {
    return new Chunking(program, ChunkPlan.of(program.named(), rankZones, gpu, threads).zones());
  }

  /** The same with named fields. */
  public ChunkPlan named() {
    return new ChunkPlan(program.named(), zones);
  }

  public PointProgram pointProgram() {
    return named().pointProgram();
  }

  /** About the whole work space. */
  public long workDoubles() {
    return named().workDoubles();
  }
}
