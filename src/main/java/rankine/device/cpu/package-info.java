/** The cores of one rank as a {@link rankine.device.Device}. */
package rankine.device.cpu;
