package rankine.comm.mpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import rankine.comm.mpi.MpiAbi.Constant;

/**
 * Open MPI's Java bindings start and end MPI, and carry the collectives of set-up and output. The
 * sums and messages of a time step stay with the C functions of the same library, which take two
 * thirds of the time and leave the JIT compiler less to do.
 */
final class BindingCalls extends MpiCalls {
  private final MpiBindings mpi;
  private final Object world;
  private final Object ints;
  private final Object longs;

  private BindingCalls(MpiLibrary library, MpiBindings mpi) {
    super(library);
    this.mpi = mpi;
    world = mpi.constant("COMM_WORLD");
    ints = mpi.constant("INT");
    longs = mpi.constant("LONG");
  }

  /** Collective. */
  static BindingCalls start(MpiLibrary library, MpiBindings mpi) {
    mpi.call("MPI", "InitThread", null, new String[0], (int) library.constant(Constant.ONE_CALLER));
    return new BindingCalls(library, mpi);
  }

  @Override
  public String access() {
    return "its Java bindings";
  }

  private void onWorld(String method, Object... arguments) {
    mpi.call("Comm", method, world, arguments);
  }

  @Override
  public void broadcast(int[] values) {
    onWorld("bcast", values, values.length, ints, 0);
  }

  @Override
  public void allGather(MemorySegment sent, int count, MemorySegment received) {
    onWorld("allGather", asLongs(sent), count, longs, asLongs(received), count, longs);
  }

  private static LongBuffer asLongs(MemorySegment memory) {
    return memory.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  @Override
  public void finish() {
    mpi.call("MPI", "Finalize", null);
  }
}
