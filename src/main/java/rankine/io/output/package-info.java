/** Writes the fields and the history of a run. */
package rankine.io.output;
