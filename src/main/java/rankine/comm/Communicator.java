package rankine.comm;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import rankine.support.threads.ThreadBarrier;

/** The ranks of a run. Every method but {@link #rank} and {@link #size} is collective. */
public interface Communicator {
  /** How the ranks' values combine. */
  enum Reduction {
    SUM,
    MAX
  }

  /** A fixed set of non-blocking messages, to be sent again and again. */
  interface Messages extends AutoCloseable {
    void start();

    void finish();

    @Override
    void close();
  }

  /** Native memory that goes to a rank, or comes from it. */
  record Parcel(int peer, MemorySegment memory) {}

  /** Parcels on their way. Their memory must be left alone until {@link #finish} returns. */
  interface Transfer {
    /** Lets the parcels advance without waiting, and says whether {@link #finish} is due. */
    boolean advance();

    void finish();
  }

  /**
   * The MPI that carries the messages.
   *
   * @param name such as "Open MPI" or "MPICH"
   * @param access how it is called, such as "its Java bindings"
   */
  record Library(String name, String version, Path path, String access) {
    /** One line for the user. */
    public String describe() {
      return name + " " + version + ", " + path + ", through " + access;
    }
  }

  /**
   * Memory that all ranks see, and barrier of all their threads.
   *
   * @param start the first double of this rank's stretch
   */
  record SharedWindow(MemorySegment memory, int start, ThreadBarrier barrier) {}

  int rank();

  int size();

  /** Combines the first {@code count} values in place; all ranks get the same bits. */
  void allReduce(double[] values, int count, Reduction reduction);

  /** Every rank's values, by rank. The lengths may differ. */
  long[][] allGather(long[] values);

  /** Sends {@code outgoing[r]} to rank r, and returns what each rank sent here. */
  long[][] allToAll(long[][] outgoing);

  /** Overwrites {@code values} with those of rank 0. */
  void broadcast(int[] values);

  /** Prepares to trade native buffers with neighbours, which must each do the same. */
  Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming);

  /**
   * Starts to send and receive parcels of any size, once. Only the peers take part; between two
   * ranks, parcels match in the order in which they were posted.
   */
  Transfer post(List<Parcel> outgoing, List<Parcel> incoming);

  /** Whether {@link #messages} and {@link #post} take buffers in GPU memory. */
  default boolean acceptsDeviceMemory() {
    return false;
  }

  /** Whether {@link #sharedWindow} would give this rank that many doubles. Not collective. */
  default boolean hasSharedWindowFor(long doubles) {
    return false;
  }

  /** With a stretch of that many doubles for this rank; empty unless all ranks can have it. */
  default Optional<SharedWindow> sharedWindow(int threads, int doubles) {
    return Optional.empty();
  }

  /** The MPI in use; none on a single process. Not collective. */
  default Optional<Library> library() {
    return Optional.empty();
  }

  default double sum(double value) {
    return reduce(value, Reduction.SUM);
  }

  default double max(double value) {
    return reduce(value, Reduction.MAX);
  }

  private double reduce(double value, Reduction reduction) {
    double[] values = {value};
    allReduce(values, 1, reduction);
    return values[0];
  }

  /** Every rank's value, by rank. */
  default long[] allGather(long value) {
    return Arrays.stream(allGather(new long[] {value})).mapToLong(one -> one[0]).toArray();
  }

  /** Every rank's text, by rank. */
  default List<String> allGather(String text) {
    List<String> texts = new ArrayList<>();
    for (long[] codes : allGather(text.codePoints().asLongStream().toArray())) {
      StringBuilder builder = new StringBuilder();
      for (long code : codes) {
        builder.appendCodePoint((int) code);
      }
      texts.add(builder.toString());
    }
    return texts;
  }

  /** The message of the lowest rank that has one. A rank with none gives an empty text. */
  default Optional<String> firstMessage(String own) {
    // Mostly no rank has one, and a maximum costs less than gathering from all.
    return max(own.length()) == 0
        ? Optional.empty()
        : allGather(own).stream().filter(message -> !message.isEmpty()).findFirst();
  }
}
