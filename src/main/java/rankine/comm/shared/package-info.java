/** Ranks that meet in shared memory: those of one host, and ranks that are threads. */
package rankine.comm.shared;
