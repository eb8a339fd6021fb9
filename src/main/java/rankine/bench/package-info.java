/** The drivers of the scaling studies, on the shared core. */
package rankine.bench;
