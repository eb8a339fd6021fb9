package rankine.device.cpu.loop;

/**
 * Vectors in one of a frame's arrays, addressed by field, term and item. A field is a component of
 * some quantity, and a term is its value or one of its derivatives.
 */
public record Region(int slot, int offset, int fieldStride, int termStride, int step) {
  /** One field with one term, its items side by side from the slot's origin. */
  public static Region plain(int slot) {
    return new Region(slot, 0, 0, 0, 1);
  }

  /** The same region from that item on. */
  public Region from(int item) {
    return new Region(slot, offset + item * step, fieldStride, termStride, step);
  }

  /** The index in a frame's scratch array at which a field starts. */
  public int scratchIndex(int field, int lanes) {
    return CpuArray.ORIGIN + (offset + field * fieldStride) * lanes;
  }
}
