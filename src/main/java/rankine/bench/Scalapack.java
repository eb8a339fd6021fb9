package rankine.bench;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import rankine.comm.Communicator;
import rankine.comm.OpenMpi;
import rankine.device.Precision;
import rankine.linalg.dense.BlockCyclic;
import rankine.linalg.dense.GemmMatrix;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Operand;
import rankine.support.BadInputException;
import rankine.support.Host;
import rankine.support.NativeLibrary;

/** ScaLAPACK's pdgemm and psgemm on the ranks of the MPI job, for comparison. */
public final class Scalapack implements AutoCloseable {
  private static final String REMEDY =
      " Install libscalapack-openmpi, or name the library in RANKINE_SCALAPACK.";

  private final NativeLibrary library;
  private final Arena arena = Arena.ofConfined();
  private final GemmProblem problem;
  private final BlockCyclic layout;
  private final int context;

  /** Collective. */
  public Scalapack(Communicator comm, GemmProblem problem, BlockCyclic layout) {
    this.problem = problem;
    this.layout = layout;
    if (!(comm instanceof OpenMpi) || layout.ranks() > comm.size()) {
      throw new BadInputException(
          "ScaLAPACK needs an MPI job with a rank for each place in its grid. Start it with mpirun -np "
              + layout.ranks()
              + ".");
    }
    for (Operand operand : Operand.values()) {
      if (Math.max(
              layout.share(problem, operand, 0).entries(),
              Math.max(problem.rows(operand), problem.columns(operand)))
          > Integer.MAX_VALUE) {
        throw new BadInputException(
            "ScaLAPACK counts with 32 bits, and "
                + operand
                + " is too large for that. Use more ranks, or --backend rankine.");
      }
    }
    library =
        NativeLibrary.open(
                Host.variable("RANKINE_SCALAPACK")
                    .map(List::of)
                    .orElse(
                        List.of(
                            "libscalapack-openmpi.so",
                            "libscalapack-openmpi.so.2.2",
                            "libscalapack.so",
                            "libscalapack.so.2")))
            .filter(found -> found.has("pdgemm_") && found.has("Cblacs_pinfo"))
            .orElseThrow(() -> new BadInputException("ScaLAPACK was not found." + REMEDY));
    MemorySegment size = ints(-1, -1);
    call("Cblacs_pinfo", ints(0, 0), size);
    // A build with 64-bit integers overwrites the second int too.
    if (size.getAtIndex(ValueLayout.JAVA_INT, 0) != comm.size()
        || size.getAtIndex(ValueLayout.JAVA_INT, 1) != -1) {
      throw new BadInputException(
          library.name() + " is built for another MPI or for 64-bit integers." + REMEDY);
    }
    MemorySegment handle = ints(0);
    call("Cblacs_get", -1, 0, handle);
    call(
        "Cblacs_gridinit",
        handle,
        arena.allocateFrom("Row"),
        layout.gridRows(),
        layout.gridColumns());
    context = handle.get(ValueLayout.JAVA_INT, 0);
  }

  /** The functions return nothing, so the status means nothing. */
  private void call(String function, Object... arguments) {
    library.call(function, arguments);
  }

  private MemorySegment ints(long... values) {
    return arena.allocateFrom(
        ValueLayout.JAVA_INT, Arrays.stream(values).mapToInt(Math::toIntExact).toArray());
  }

  private MemorySegment real(double value) {
    MemorySegment memory = arena.allocate(ValueLayout.JAVA_DOUBLE);
    problem.precision().set(memory, 0, value);
    return memory;
  }

  private MemorySegment descriptor(Operand operand, GemmMatrix matrix) {
    return ints(
        1,
        context,
        problem.rows(operand),
        problem.columns(operand),
        layout.blockRows(),
        layout.blockColumns(),
        0,
        0,
        matrix.local().leading());
  }

  /** The call, with its arguments made ready. Ranks outside the grid do nothing. */
  public Runnable product(double alpha, GemmMatrix a, GemmMatrix b, double beta, GemmMatrix c) {
    MemorySegment one = ints(1);
    Object[] arguments = {
      arena.allocateFrom(problem.transposeA() ? "T" : "N"),
      arena.allocateFrom(problem.transposeB() ? "T" : "N"),
      ints(problem.sizes().m()),
      ints(problem.sizes().n()),
      ints(problem.sizes().k()),
      real(alpha),
      a.local().memory(),
      one,
      one,
      descriptor(Operand.A, a),
      b.local().memory(),
      one,
      one,
      descriptor(Operand.B, b),
      real(beta),
      c.local().memory(),
      one,
      one,
      descriptor(Operand.C, c)
    };
    MemoryLayout[] pointers =
        Collections.nCopies(arguments.length, ValueLayout.ADDRESS).toArray(MemoryLayout[]::new);
    MethodHandle gemm =
        library.function(
            problem.precision() == Precision.DOUBLE ? "pdgemm_" : "psgemm_",
            FunctionDescriptor.ofVoid(pointers));
    return context < 0 ? () -> {} : () -> NativeLibrary.invoke(gemm, arguments);
  }

  @Override
  public void close() {
    if (context >= 0) {
      call("Cblacs_gridexit", context);
    }
    arena.close();
  }
}
