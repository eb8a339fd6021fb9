/** Fields evaluated on the host, for set-up and output. */
package rankine.fem.evaluate;
