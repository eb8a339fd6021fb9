/** One CUDA GPU as a {@link rankine.device.Device}. */
package rankine.device.gpu;
