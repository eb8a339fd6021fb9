/** Writes a {@link rankine.device.ZonePass} as formulas on a zone's small tensors. */
package rankine.hydro.internal.remap.pass;
