package rankine.support.threads;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import rankine.support.Ints;

/**
 * Threads that run the numbered parts of a job together, with a hand-over of about a microsecond.
 *
 * <p>Thread i prefers part i, whose data is in its cache, but any thread takes a part that has not
 * started: a thread that the system has put aside holds nobody up. Results may depend on the number
 * of parts, never on who ran them. One job runs at a time, and the caller works too.
 */
public final class Team implements AutoCloseable {
  /** How long an idle thread stays awake. */
  private static final long IDLE_NANOS = 5_000_000;

  /** Longs between two flags, so that each has its own pair of cache lines. */
  private static final int SPACING = 16;

  private final Thread[] workers;

  /** For each part: the last job that started it, then the last job that finished it. */
  private final AtomicLongArray flags;

  private final AtomicInteger parked = new AtomicInteger();
  private volatile Job job = new Job(0, 0, part -> {});
  private volatile @Nullable Throwable failure;
  private volatile boolean closed;

  private record Job(long number, int parts, IntConsumer body) {}

  /** A loop body over the items from {@code from} up to {@code to}. */
  @FunctionalInterface
  public interface RangeBody {
    void run(int part, int from, int to);
  }

  public Team(int threads) {
    flags = new AtomicLongArray(threads * SPACING);
    workers = new Thread[threads - 1];
    for (int i = 0; i < workers.length; i++) {
      int part = i + 1;
      workers[i] = Thread.ofPlatform().name("rankine-" + part).daemon().start(() -> serve(part));
    }
  }

  public int size() {
    return workers.length + 1;
  }

  /** How many parts are worth making of {@code items}, when a part needs {@code grain} of them. */
  public int partsFor(long items, long grain) {
    return Math.clamp(items / grain, 1, size());
  }

  /** Runs parts 0 to {@code parts} - 1, at most {@link #size()} of them, and waits for them. */
  public void run(int parts, IntConsumer body) {
    run(parts, false, body);
  }

  /**
   * Like {@link #run}, but all parts run at once, each on its own thread; see {@link
   * ThreadBarrier}.
   */
  public void together(int parts, IntConsumer body) {
    run(parts, true, body);
  }

  private void run(int parts, boolean together, IntConsumer body) {
    if (parts <= 1) {
      for (int part = 0; part < parts; part++) {
        body.accept(part);
      }
      return;
    }
    Job next = new Job(job.number() + 1, parts, body);
    job = next;
    if (parked.get() > 0) {
      for (int part = 1; part < parts; part++) {
        LockSupport.unpark(workers[part - 1]);
      }
    }
    for (int part = 0; part < (together ? 1 : parts); part++) {
      attempt(next, part);
    }
    long began = 0;
    for (int part = 0; part < parts; part++) {
      while (flags.get(part * SPACING + 1) != next.number()) {
        began = Spin.pause(began);
      }
    }
    Throwable thrown = failure;
    if (thrown != null) {
      failure = null;
      throw Background.unchecked(thrown);
    }
  }

  /** Deals {@code items} to the threads in even ranges. */
  public void forRanges(int items, RangeBody body) {
    forRanges(items, partsFor(items, 1), body);
  }

  /** Calls the body for each of so many items, in even ranges. */
  public void forEach(int items, IntConsumer body) {
    forRanges(
        items,
        (_, from, to) -> {
          for (int item = from; item < to; item++) {
            body.accept(item);
          }
        });
  }

  /** Deals {@code items} to so many parts in even ranges. */
  public void forRanges(int items, int parts, RangeBody body) {
    if (parts == 1) {
      body.run(0, 0, items);
      return;
    }
    run(
        parts,
        part ->
            body.run(
                part,
                Ints.shareStart(items, parts, part),
                Ints.shareStart(items, parts, part + 1)));
  }

  private void attempt(Job current, int part) {
    long last = flags.get(part * SPACING);
    if (last < current.number() && flags.compareAndSet(part * SPACING, last, current.number())) {
      try {
        current.body().accept(part);
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      flags.set(part * SPACING + 1, current.number());
    }
  }

  private void serve(int part) {
    long seen = 0;
    long idleSince = 0;
    while (!closed) {
      Job current = job;
      if (current.number() != seen && part < current.parts()) {
        seen = current.number();
        attempt(current, part);
        idleSince = 0;
      } else if (idleSince == 0 || System.nanoTime() - idleSince < IDLE_NANOS) {
        idleSince = Spin.pause(idleSince);
      } else {
        parked.incrementAndGet();
        if (job.number() == current.number() && !closed) {
          LockSupport.park();
        }
        parked.decrementAndGet();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    for (Thread worker : workers) {
      LockSupport.unpark(worker);
    }
  }
}
