/** One small communicator interface, for a single process or for Open MPI, and where ranks run. */
package rankine.comm;
