/** Threads, and the ways in which they wait for each other. */
package rankine.support.threads;
