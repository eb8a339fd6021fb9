/** Finds, loads and calls an MPI library. */
package rankine.comm.mpi;
