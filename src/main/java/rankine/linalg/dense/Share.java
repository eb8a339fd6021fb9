package rankine.linalg.dense;

/** What a rank holds of a matrix: the crossings of some rows and columns, in their order. */
public record Share(Indices rows, Indices columns) {
  static final Share NONE = new Share(Indices.NONE, Indices.NONE);

  public long entries() {
    return rows.count() * columns.count();
  }
}
