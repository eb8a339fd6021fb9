/** Scaling studies: saved runs read back, their table and plot, and batch scripts to make them. */
package rankine.bench.scaling;
