package rankine.comm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rankine.support.BadInputException;
import rankine.support.threads.ThreadBarrier;

/** The ranks of a run. A method is collective unless it says who takes part. */
public interface Communicator {
  /** How the ranks' values combine. */
  enum Reduction {
    SUM,
    MAX
  }

  /** Combines values over some of the ranks. */
  @FunctionalInterface
  interface Reducer {
    /** Combines the first {@code count} values in place; all who take part get the same bits. */
    void allReduce(double[] values, int count, Reduction reduction);
  }

  /** A fixed set of non-blocking messages, to be sent again and again. */
  interface Messages extends Transfer, AutoCloseable {
    void start();

    /** Frees the requests, if any are held. */
    @Override
    default void close() {}
  }

  /** Native memory that goes to a rank, or comes from it. */
  record Parcel(int peer, MemorySegment memory) {}

  /** Parcels on their way. Their memory must be left alone until {@link #finish} returns. */
  interface Transfer {
    /**
     * Lets the parcels advance without waiting, and says whether further calls would gain nothing.
     */
    default boolean advance() {
      return true;
    }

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
   * Memory that the ranks of a host see, and the barrier of all their threads. Its sums are over
   * all hosts.
   *
   * @param start the first double of this rank's stretch
   */
  record SharedWindow(MemorySegment memory, int start, ThreadBarrier barrier) {}

  /** Not collective. */
  int rank();

  /** Not collective. */
  int size();

  /**
   * Whether a lone rank treats its outer faces as borders, and sends them to itself. Not
   * collective.
   */
  default boolean loopsBack() {
    return false;
  }

  /** Whether halos and sums go through a transport. Not collective. */
  default boolean sendsMessages() {
    return size() > 1 || loopsBack();
  }

  /** Combines the first {@code count} values in place; all ranks get the same bits. */
  void allReduce(double[] values, int count, Reduction reduction);

  /** Every rank's values, by rank. The lengths may differ. */
  long[][] allGather(long[] values);

  /** Overwrites {@code values} with those of rank 0. */
  void broadcast(int[] values);

  /** Prepares to trade native buffers with neighbours, which must each do the same. */
  Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming);

  /**
   * Starts to send and receive parcels of any size, once. Only the peers take part; between two
   * ranks, parcels match in the order in which they were posted.
   */
  Transfer post(List<Parcel> outgoing, List<Parcel> incoming);

  /** Where the ranks run. */
  default Placement placement() {
    return Placement.gather(this::allGather);
  }

  /**
   * Sends {@code outgoing[i]} to neighbour i, and returns what each sent here. Only the neighbours
   * take part, and each lists this rank.
   */
  default long[][] exchange(int[] neighbours, long[][] outgoing) {
    long[][] lengths = new long[outgoing.length][1];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i][0] = outgoing[i].length;
    }
    long[][] incoming = new long[neighbours.length][1];
    trade(neighbours, lengths, incoming);
    for (int i = 0; i < incoming.length; i++) {
      incoming[i] = new long[(int) incoming[i][0]];
    }
    trade(neighbours, outgoing, incoming);
    return incoming;
  }

  /** An {@link #exchange(int[], long[][])} of doubles. */
  default double[][] exchange(int[] neighbours, IntFunction<double[]> outgoing) {
    long[][] words = new long[neighbours.length][];
    Arrays.setAll(words, i -> Words.of(outgoing.apply(i)));
    return Arrays.stream(exchange(neighbours, words)).map(Words::doubles).toArray(double[][]::new);
  }

  /**
   * The values of each of those ranks, in their order. Only they take part, and the first of them
   * passes all on.
   */
  default long[][] gatherAmong(int[] ranks, long... values) {
    int[] others = Arrays.copyOfRange(ranks, 1, ranks.length);
    long[] joined;
    if (rank() == ranks[0]) {
      long[][] theirs = exchange(others, new long[others.length][0]);
      joined =
          Stream.concat(Stream.of(values), Arrays.stream(theirs))
              .flatMapToLong(
                  one -> LongStream.concat(LongStream.of(one.length), Arrays.stream(one)))
              .toArray();
      long[][] copies = new long[others.length][];
      Arrays.fill(copies, joined);
      var _ = exchange(others, copies);
    } else {
      int[] first = {ranks[0]};
      var _ = exchange(first, new long[][] {values});
      joined = exchange(first, new long[1][0])[0];
    }
    long[][] all = new long[ranks.length][];
    for (int i = 0, at = 0; i < all.length; at += 1 + all[i++].length) {
      all[i] = Arrays.copyOfRange(joined, at + 1, at + 1 + (int) joined[at]);
    }
    return all;
  }

  /** The text of each of those ranks, in their order. Only they take part. */
  default List<String> gatherAmong(int[] ranks, String text) {
    return Arrays.stream(gatherAmong(ranks, Words.of(text))).map(Words::text).toList();
  }

  private void trade(int[] neighbours, long[][] outgoing, long[][] incoming) {
    if (neighbours.length == 0) {
      return;
    }
    // A failure leaves the memory to MPI, which may still write there.
    Arena arena = Arena.ofConfined();
    List<Parcel> sent = new ArrayList<>();
    List<Parcel> received = new ArrayList<>();
    for (int i = 0; i < neighbours.length; i++) {
      sent.add(new Parcel(neighbours[i], arena.allocateFrom(ValueLayout.JAVA_LONG, outgoing[i])));
      received.add(
          new Parcel(neighbours[i], arena.allocate(ValueLayout.JAVA_LONG, incoming[i].length)));
    }
    post(sent, received).finish();
    for (int i = 0; i < neighbours.length; i++) {
      MemorySegment.ofArray(incoming[i]).copyFrom(received.get(i).memory());
    }
    arena.close();
  }

  /** Reductions over the ranks that say that they are members; no other rank may use them. */
  default Reducer among(boolean member) {
    long[] flags = allGather(member ? 1 : 0);
    int[] members = IntStream.range(0, flags.length).filter(rank -> flags[rank] == 1).toArray();
    return (values, count, reduction) ->
        Words.reduce(
            gatherAmong(members, Words.of(Arrays.copyOf(values, count))), values, reduction);
  }

  /**
   * Lets messages advance while this rank waits on shared memory, as MPI promises no progress
   * outside its calls. Not collective, and any thread may call it.
   *
   * @param nanos how long the wait has lasted
   */
  default void keepWaiting(long nanos) {}

  /** Whether {@link #messages} and {@link #post} take buffers in GPU memory. Not collective. */
  default boolean acceptsDeviceMemory() {
    return false;
  }

  /**
   * Whether {@link #sharedWindow} would give this rank that many doubles, in a job on one host,
   * whose solve then sends no messages. Not collective.
   */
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
    return Arrays.stream(allGather(Words.of(text))).map(Words::text).toList();
  }

  /** The message of the lowest rank that has one. A rank with none gives an empty text. */
  default Optional<String> firstMessage(String own) {
    int lowest = size() - (int) max(own.isEmpty() ? 0 : size() - rank());
    return lowest == size()
        ? Optional.empty()
        : Optional.of(allGather(lowest == rank() ? own : "").get(lowest));
  }

  /** Refuses the run on every rank with the {@link #firstMessage}, if any rank has one. */
  default void refuse(String complaint) {
    Optional<String> first = firstMessage(complaint);
    if (first.isPresent()) {
      throw new BadInputException(first.get());
    }
  }

  /**
   * The bytes that rank 0 reads. Another host's copy of a file might be stale, or missing.
   *
   * @throws BadInputException on every rank, if the reader does
   */
  default byte[] readOnFirst(Supplier<byte[]> reader) {
    if (size() == 1) {
      return reader.get();
    }
    byte[] bytes = {};
    String refusal = "";
    try {
      bytes = rank() == 0 ? reader.get() : bytes;
    } catch (BadInputException e) {
      refusal = String.valueOf(e.getMessage());
    }
    refuse(refusal);
    bytes = Arrays.copyOf(bytes, (int) max(bytes.length));
    // Pieces of 4 MB spare each rank further copies of a large file.
    int[] piece = new int[Math.min(1 << 20, Math.ceilDiv(bytes.length, Integer.BYTES))];
    MemorySegment buffer = MemorySegment.ofArray(piece);
    for (long at = 0; at < bytes.length; at += buffer.byteSize()) {
      MemorySegment part =
          MemorySegment.ofArray(bytes).asSlice(at, Math.min(buffer.byteSize(), bytes.length - at));
      buffer.copyFrom(part);
      broadcast(piece);
      part.copyFrom(buffer.asSlice(0, part.byteSize()));
    }
    return bytes;
  }
}
