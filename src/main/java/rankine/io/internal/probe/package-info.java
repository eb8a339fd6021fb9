/** Lineouts and gauges: the fields at chosen points, as CSV files and as plots. */
package rankine.io.internal.probe;
