package rankine.bench.gemm;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import rankine.bench.RankNeeds;
import rankine.comm.Communicator;
import rankine.comm.mpi.MpiClient;
import rankine.device.Precision;
import rankine.device.dense.MemoryLedger;
import rankine.linalg.dense.BlockCyclic;
import rankine.linalg.dense.GemmMatrix;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Operand;
import rankine.linalg.dense.Resources;
import rankine.linalg.dense.Triple;
import rankine.support.BadInputException;
import rankine.support.host.Host;

/** ScaLAPACK's pdgemm and psgemm on the ranks of the MPI job, for comparison. */
public final class Scalapack implements AutoCloseable {
  private static final String VARIABLE = "RANKINE_SCALAPACK";
  private static final String REMEDY =
      "Install libscalapack-openmpi-dev or libscalapack-mpich-dev, whichever suits the job's MPI, or set "
          + VARIABLE
          + " to a library built for it.";
  private static final List<String> NAMES =
      List.of(
          "libscalapack-openmpi.so",
          "libscalapack-openmpi.so.2.2",
          "libscalapack-mpich.so",
          "libscalapack-mpich.so.2.2",
          "libscalapack.so",
          "libscalapack.so.2");

  private final GemmProblem problem;
  private final BlockCyclic layout;
  private final int rank;
  private final MpiClient library;
  private final MemoryLedger ledger =
      new MemoryLedger(MemoryLedger.HOST_GRANULE, Resources.UNLIMITED);

  /** The grid's handle; negative on a rank outside it. */
  private final int context;

  /** Sets up ScaLAPACK's grid of ranks for that layout. Collective. */
  public Scalapack(Communicator comm, GemmProblem problem, BlockCyclic layout) {
    this.problem = problem;
    this.layout = layout;
    rank = comm.rank();
    if (layout.ranks() > comm.size()) {
      throw new BadInputException(
          "ScaLAPACK needs a rank for each place in its grid. Start it with mpirun -np %s.",
          layout.ranks());
    }
    for (Operand operand : Operand.values()) {
      long extent = Math.max(problem.rows(operand), problem.columns(operand));
      if (Math.max(extent, layout.share(problem, operand, 0).entries()) > Integer.MAX_VALUE) {
        throw new BadInputException(
            "ScaLAPACK counts with 32 bits, and %s is too large for that. Use more ranks, or --backend rankine.",
            operand);
      }
    }
    library = open(comm);
    int[] handle = {0};
    library.invoke("Cblacs_get", -1, 0, handle);
    library.invoke("Cblacs_gridinit", handle, "Row", layout.gridRows(), layout.gridColumns());
    context = handle[0];
  }

  private static MpiClient open(Communicator comm) {
    List<String> names = Host.variable(VARIABLE).map(List::of).orElse(NAMES);
    MpiClient library = MpiClient.open("ScaLAPACK", names, "Cblacs_pinfo", REMEDY);
    if (library.world(comm).isEmpty()) {
      throw new BadInputException("ScaLAPACK uses another MPI than this job. " + REMEDY);
    }
    // A build with 64-bit integers overwrites the second int too.
    int[] size = {-1, -1};
    library.invoke("Cblacs_pinfo", new int[2], size);
    if (size[1] != -1) {
      throw new BadInputException(library.name() + " is built for 64-bit integers. " + REMEDY);
    }
    return library;
  }

  /** The operands of the rank that has most; ScaLAPACK does not state its work space. */
  public RankNeeds needs() {
    double entries =
        Arrays.stream(Operand.values())
            .mapToDouble(operand -> (double) layout.share(problem, operand, 0).entries())
            .sum();
    return new RankNeeds(0, entries * problem.precision().bytes(), 0, 0);
  }

  /** This rank's part of an operand, for the caller to close. */
  public GemmMatrix allocate(Operand operand) {
    return GemmMatrix.onHost(layout.share(problem, operand, rank), problem.precision(), ledger);
  }

  /** The call, with its arguments made ready. Ranks outside the grid do nothing. */
  public Runnable product(double alpha, GemmMatrix a, GemmMatrix b, double beta, GemmMatrix c) {
    Triple sizes = problem.sizes();
    Object[] arguments =
        Stream.of(
                List.of(problem.transposeA() ? "T" : "N", problem.transposeB() ? "T" : "N"),
                List.of(ints(sizes.m()), ints(sizes.n()), ints(sizes.k())),
                List.of(real(alpha)),
                whole(Operand.A, a),
                whole(Operand.B, b),
                List.of(real(beta)),
                whole(Operand.C, c))
            .flatMap(List::stream)
            .toArray();
    String gemm = problem.precision() == Precision.DOUBLE ? "pdgemm_" : "psgemm_";
    return context < 0 ? () -> {} : () -> library.invoke(gemm, arguments);
  }

  /** A matrix as four arguments: its entries, the first row and column, and its descriptor. */
  private List<Object> whole(Operand operand, GemmMatrix matrix) {
    int[] descriptor =
        ints(
            1,
            context,
            problem.rows(operand),
            problem.columns(operand),
            layout.blockRows(),
            layout.blockColumns(),
            0,
            0,
            matrix.local().leading());
    return List.of(matrix.local().memory().address(), ints(1), ints(1), descriptor);
  }

  private static int[] ints(long... values) {
    return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
  }

  private Object real(double value) {
    return problem.precision() == Precision.DOUBLE
        ? new double[] {value}
        : new float[] {(float) value};
  }

  @Override
  public void close() {
    if (context >= 0) {
      library.invoke("Cblacs_gridexit", context);
    }
  }
}
