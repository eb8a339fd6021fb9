package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Reduction;
import rankine.comm.mpi.SignalGuardTest;

/** A library user's program, for a real launcher: every method of a communicator, checked. */
public final class MpiExercise {
  private MpiExercise() {}

  public static void main(String[] arguments) {
    List<Long> handlers = handlers();
    Mpi mpi = Mpi.join(Launch.detect(System.getenv()).orElseThrow());
    reductions(mpi);
    gathers(mpi);
    messages(mpi);
    assertEquals(handlers, handlers());
    if (mpi.rank() == 0) {
      System.out.println(mpi.size() + " ranks of " + mpi.library().orElseThrow().describe());
    }
    mpi.leave();
  }

  /** Those of HUP, ILL, BUS, FPE, SEGV and TERM. */
  private static List<Long> handlers() {
    return IntStream.of(1, 4, 7, 8, 11, 15).mapToObj(SignalGuardTest::handler).toList();
  }

  private static void reductions(Communicator comm) {
    int size = comm.size();
    assertEquals(size - 1.5, comm.max(comm.rank() - 0.5));
    double[] values = IntStream.range(0, 1001).mapToDouble(i -> i + comm.rank()).toArray();
    comm.allReduce(values, 1000, Reduction.SUM);
    assertEquals(999 * size + size * (size - 1) / 2, values[999]);
    assertEquals(1000 + comm.rank(), values[1000]);
    double[] odd = {comm.rank() + 1};
    Communicator.Reducer ends = comm.among(comm.rank() != 1);
    if (comm.rank() != 1) {
      ends.allReduce(odd, 1, Reduction.SUM);
      assertEquals(size * (size + 1) / 2 - 2, odd[0]);
    }
    comm.keepWaiting(0);
    int[] told = {comm.rank() - 7, comm.rank()};
    comm.broadcast(told);
    assertArrayEquals(new int[] {-7, 0}, told);
  }

  /** Empty from rank 0, and else far above any eager limit. */
  private static long[] letter(int from, int to) {
    return LongStream.range(0, 20_000L * from).map(i -> (i << 40) - 10L * from - to).toArray();
  }

  private static long[][] byRank(Communicator comm, IntFunction<long[]> values) {
    return IntStream.range(0, comm.size()).mapToObj(values).toArray(long[][]::new);
  }

  private static void gathers(Communicator comm) {
    int rank = comm.rank();
    assertArrayEquals(byRank(comm, from -> letter(from, 0)), comm.allGather(letter(rank, 0)));
    assertArrayEquals(
        byRank(comm, from -> letter(from, rank)),
        CrystalRouter.send(
                comm,
                IntStream.range(0, comm.size())
                    .boxed()
                    .collect(Collectors.toMap(to -> to, to -> letter(rank, to))))
            .values()
            .toArray(long[][]::new));
    assertArrayEquals(
        byRank(comm, from -> letter(from, rank)),
        comm.exchange(
            IntStream.range(0, comm.size()).toArray(), byRank(comm, to -> letter(rank, to))));
    long[][] nothing = new long[comm.size()][0];
    assertArrayEquals(nothing, comm.allGather(new long[0]));
  }

  private static void messages(Communicator comm) {
    int next = (comm.rank() + 1) % comm.size();
    int previous = (comm.rank() + comm.size() - 1) % comm.size();
    MemorySegment out = Arena.global().allocate(ValueLayout.JAVA_DOUBLE, 30_000);
    MemorySegment in = Arena.global().allocate(ValueLayout.JAVA_DOUBLE, 30_000);
    long last = out.byteSize() - 1;
    // Between two ranks the two messages have one peer, and match in their order.
    MemorySegment none = out.asSlice(0, 0);
    try (Communicator.Messages ring =
        comm.messages(
            new int[] {next, previous},
            new MemorySegment[] {out, none},
            next == previous ? new MemorySegment[] {in, none} : new MemorySegment[] {none, in})) {
      for (int round = 0; round < 3; round++) {
        out.fill((byte) (10 * round + comm.rank()));
        ring.start();
        ring.finish();
        assertEquals(10 * round + previous, in.get(ValueLayout.JAVA_BYTE, last));
      }
    }
    in.fill((byte) -1);
    Communicator.Transfer transfer =
        comm.post(
            List.of(new Parcel(next, out.asSlice(0, 3)), new Parcel(next, out.asSlice(3))),
            List.of(new Parcel(previous, in.asSlice(0, 3)), new Parcel(previous, in.asSlice(3))));
    while (!transfer.advance()) {
      Thread.yield();
    }
    transfer.finish();
    assertEquals(-1, in.mismatch(out.fill((byte) (20 + previous))));
    comm.post(List.of(), List.of()).finish();
  }
}
