package rankine.comm.shared;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.comm.Words;
import rankine.support.threads.Background;

/** Ranks as threads of this JVM, which check that messages are used as MPI demands. */
public final class ThreadWorld implements Communicator {
  private final int rank;
  private final int size;

  /** By kind of traffic, sender and receiver. */
  private final Map<List<Integer>, BlockingQueue<Object>> queues;

  private ThreadWorld(int rank, int size, Map<List<Integer>, BlockingQueue<Object>> queues) {
    this.rank = rank;
    this.size = size;
    this.queues = queues;
  }

  /** Runs the body on that many ranks, and returns their results or throws the first failure. */
  public static <T> List<T> run(int size, Function<Communicator, T> body) {
    Map<List<Integer>, BlockingQueue<Object>> queues = new ConcurrentHashMap<>();
    AtomicReference<Throwable> first = new AtomicReference<>();
    AtomicReferenceArray<T> results = new AtomicReferenceArray<>(size);
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      ThreadWorld world = new ThreadWorld(i, size, queues);
      threads.add(
          Thread.ofPlatform()
              .uncaughtExceptionHandler(
                  (_, failure) -> {
                    first.compareAndSet(null, failure);
                    threads.forEach(Thread::interrupt);
                  })
              .unstarted(() -> results.set(world.rank, body.apply(world))));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        threads.forEach(Thread::interrupt);
        throw new IllegalStateException(e);
      }
    }
    if (first.get() != null) {
      throw Background.unchecked(first.get());
    }
    return IntStream.range(0, size).mapToObj(results::get).toList();
  }

  private BlockingQueue<Object> queue(int kind, int from, int to) {
    return queues.computeIfAbsent(List.of(kind, from, to), _ -> new LinkedBlockingQueue<>());
  }

  private Object receive(int kind, int from) {
    try {
      return Objects.requireNonNull(
          queue(kind, from, rank).poll(2, TimeUnit.MINUTES), "a rank hangs");
    } catch (InterruptedException e) {
      throw new IllegalStateException("another rank failed", e);
    }
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long[][] allGather(long[] values) {
    for (int to = 0; to < size; to++) {
      queue(0, rank, to).add(values.clone());
    }
    return IntStream.range(0, size)
        .mapToObj(from -> (long[]) receive(0, from))
        .toArray(long[][]::new);
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    Words.reduce(allGather(Words.of(Arrays.copyOf(values, count))), values, reduction);
  }

  @Override
  public void broadcast(int[] values) {
    long[] first = allGather(Arrays.stream(values).asLongStream().toArray())[0];
    Arrays.setAll(values, i -> (int) first[i]);
  }

  /** Spoils the incoming memory at once and fills it last, so that an early reader is found out. */
  @Override
  public Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    List<byte[]> sent =
        outgoing.stream().map(parcel -> parcel.memory().toArray(ValueLayout.JAVA_BYTE)).toList();
    for (int i = 0; i < sent.size(); i++) {
      queue(2, rank, outgoing.get(i).peer()).add(sent.get(i));
    }
    incoming.forEach(parcel -> parcel.memory().fill((byte) -1));
    return new Transfer() {
      @Override
      public boolean advance() {
        return incoming.stream().noneMatch(parcel -> queue(2, parcel.peer(), rank).isEmpty());
      }

      @Override
      public void finish() {
        for (int i = 0; i < sent.size(); i++) {
          if (!Arrays.equals(
              sent.get(i), outgoing.get(i).memory().toArray(ValueLayout.JAVA_BYTE))) {
            throw new IllegalStateException("a parcel changed in flight");
          }
        }
        for (Parcel parcel : incoming) {
          byte[] bytes = (byte[]) receive(2, parcel.peer());
          if (bytes.length != parcel.memory().byteSize()) {
            throw new IllegalStateException("a parcel has another size than was expected");
          }
          parcel.memory().copyFrom(MemorySegment.ofArray(bytes));
        }
      }
    };
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    return new Messages() {
      @Override
      public void start() {
        for (int i = 0; i < neighbours.length; i++) {
          queue(1, rank, neighbours[i]).add(outgoing[i].toArray(ValueLayout.JAVA_BYTE));
        }
      }

      @Override
      public void finish() {
        for (int i = 0; i < neighbours.length; i++) {
          incoming[i].copyFrom(MemorySegment.ofArray((byte[]) receive(1, neighbours[i])));
        }
      }
    };
  }
}
