/** Shared rows, and the transports that carry them between ranks. */
package rankine.linalg.exchange;
