/** Ranks without MPI, for the start-up archive and for tests. */
package rankine.comm.internal;
