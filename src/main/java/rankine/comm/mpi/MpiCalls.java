package rankine.comm.mpi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Reducer;
import rankine.comm.Communicator.Reduction;
import rankine.comm.Mpi;

/**
 * The calls of a started MPI that {@link Mpi} is built on. Most are one function of the standard.
 */
public interface MpiCalls {
  /** A communicator of all ranks. */
  enum Context {
    WORLD,

    /** A copy of the world for failures, whose messages can never match a pending collective. */
    EMERGENCY
  }

  /** Operations under way, or persistent ones. */
  interface Requests {
    /** Starts persistent requests again. */
    void start();

    boolean test();

    void await();

    void free();
  }

  /** Longs in native memory, of which rank r has {@code counts[r]} from {@code starts[r]} on. */
  record Parts(MemorySegment memory, int[] counts, int[] starts) {}

  /** How the library is called, for the user. */
  String access();

  /** Makes sums and waits give the core away while they wait. All ranks must call it, or none. */
  void shareCores();

  int rank();

  int size();

  void allReduce(double[] values, int count, Reduction reduction);

  /** Splits off the ranks that are members, and gives the reductions over them. */
  Reducer among(boolean member);

  void broadcast(int[] values);

  int[] allGather(int value);

  int[] allToAll(int[] values);

  void allGather(MemorySegment longs, int count, Parts received);

  void allToAll(Parts sent, Parts received);

  /** Requests that wait to be started. No parcel may reach 2 GB, here and in {@link #post}. */
  Requests persistent(List<Parcel> outgoing, List<Parcel> incoming, int tag);

  Requests post(Context context, List<Parcel> outgoing, List<Parcel> incoming, int tag);

  Requests barrier(Context context);

  /** Whether a message from any rank is waiting. */
  boolean probe(Context context, int tag);

  void abort(int status);

  void finish();
}
