/**
 * What a device can compute: the interfaces of its kernels, and the programs from which they are
 * generated.
 */
package rankine.device.kernel;
