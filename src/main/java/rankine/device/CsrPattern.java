package rankine.device;

/**
 * Where a sparse matrix has entries, in compressed rows.
 *
 * @param starts where each row begins in {@code indices}, and where the last one ends
 * @param indices the column of each entry, distinct within a row
 */
public record CsrPattern(int columns, int[] starts, int[] indices) {
  public int rows() {
    return starts.length - 1;
  }

  public int entries() {
    return indices.length;
  }
}
