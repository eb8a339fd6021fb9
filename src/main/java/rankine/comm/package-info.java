/**
 * One small communicator interface, for a single process or for any MPI, and where ranks run.
 *
 * <p>{@link rankine.comm.Launch} tells whether a launcher started this process, and {@link
 * rankine.comm.Mpi} joins its job. MpiSearch finds the launcher's library, and Mpi reaches it
 * through its C functions (MpiCalls), or in part through Open MPI's Java bindings (BindingCalls).
 */
package rankine.comm;
