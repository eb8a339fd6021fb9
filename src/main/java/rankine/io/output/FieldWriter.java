package rankine.io.output;

/** One kind of field output. */
public interface FieldWriter {
  /** Drops a restarted series' entries from this step on. Collective. */
  default void cutAt(long step) {}

  /** Collective. */
  void write(Snapshot snapshot);
}
