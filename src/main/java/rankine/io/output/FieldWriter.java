package rankine.io.output;

/** One kind of field output. */
public interface FieldWriter extends AutoCloseable {
  /** Collective. */
  void write(Snapshot snapshot);

  @Override
  default void close() {}
}
