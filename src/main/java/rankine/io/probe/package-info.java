/** Lineouts and gauges. */
package rankine.io.probe;
