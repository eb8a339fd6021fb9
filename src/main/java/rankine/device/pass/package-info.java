/**
 * Writes a kernel once for all devices, as formulas on the small tensors of a zone, a face or a
 * row.
 */
package rankine.device.pass;
