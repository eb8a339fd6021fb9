package rankine.comm.mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import rankine.support.BadInputException;
import rankine.support.ffi.NativeLibrary;

/** The three binary interfaces that MPI libraries have, and what their mpi.h files define. */
enum MpiAbi {
  /** Open MPI 3 to 5, and Spectrum MPI. A handle is the address of a variable. */
  OPEN_MPI,

  /** MPICH 3.1 and later, and the MPIs of Cray, Intel and MVAPICH. A handle is an int. */
  MPICH,

  /** The standard one of MPI 5. A handle is a pointer, and a small number if predefined. */
  STANDARD;

  /** A constant under each interface. */
  enum Constant {
    COMM_WORLD("ompi_mpi_comm_world", 0x44000000, 0x101),
    COMM_SELF("ompi_mpi_comm_self", 0x44000001, 0x102),
    BYTE("ompi_mpi_byte", 0x4c00010d, 0x247),
    INT("ompi_mpi_int", 0x4c000405, 0x209),
    INT64_T("ompi_mpi_int64_t", 0x4c00083a, 0x258),
    DOUBLE("ompi_mpi_double", 0x4c00080b, 0x214),
    SUM("ompi_mpi_op_sum", 0x58000003, 0x21),
    MAX("ompi_mpi_op_max", 0x58000001, 0x23),
    IN_PLACE(1, -1, 1),
    STATUS_IGNORE(0, 1, 0),
    STATUSES_IGNORE(0, 1, 0),
    ANY_SOURCE(-1, -2, -1),

    /**
     * MPI_THREAD_FUNNELED; but MPI_THREAD_SINGLE under Open MPI, as its own Java bindings ask by
     * default. Its version 4 locks each message at any higher level, which one caller does not
     * need.
     */
    ONE_CALLER(0, 1, 1024),

    THREAD_SERIALIZED(2, 2, 2048);

    private final String openMpiSymbol;
    private final long openMpi;
    private final long mpich;
    private final long standard;

    Constant(String openMpiSymbol, long mpich, long standard) {
      this(openMpiSymbol, 0, mpich, standard);
    }

    Constant(long openMpi, long mpich, long standard) {
      this("", openMpi, mpich, standard);
    }

    Constant(String openMpiSymbol, long openMpi, long mpich, long standard) {
      this.openMpiSymbol = openMpiSymbol;
      this.openMpi = openMpi;
      this.mpich = mpich;
      this.standard = standard;
    }
  }

  /** Tells a library's interface from its symbols, before MPI has started. */
  static MpiAbi of(NativeLibrary library) {
    // Refuses a library that is no MPI.
    library.function(MpiLibrary.START);
    String query = "MPI_Abi_get_version";
    if (library.has(query)) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment major = arena.allocate(ValueLayout.JAVA_INT);
        library.call(query, major, arena.allocate(ValueLayout.JAVA_INT));
        // A library with an interface of its own answers -1.
        if (major.toArray(ValueLayout.JAVA_INT)[0] == 1) {
          return STANDARD;
        }
      }
    }
    if (library.address(Constant.COMM_WORLD.openMpiSymbol) != 0) {
      return OPEN_MPI;
    }
    // MPICH's mpi.h defines MPI_COMM_DUP_FN as this symbol, so each relative exports it.
    if (library.address("MPIR_Dup_fn") != 0) {
      return MPICH;
    }
    throw new BadInputException(
        library.name() + " has the interface of neither Open MPI, MPICH nor MPI 5");
  }

  long value(Constant constant, NativeLibrary library) {
    return switch (this) {
      case OPEN_MPI ->
          constant.openMpiSymbol.isEmpty()
              ? constant.openMpi
              : library.address(constant.openMpiSymbol);
      case MPICH -> constant.mpich;
      case STANDARD -> constant.standard;
    };
  }

  int handleBytes() {
    return this == MPICH ? Integer.BYTES : Long.BYTES;
  }
}
