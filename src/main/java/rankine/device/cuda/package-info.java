/**
 * Kernels for NVIDIA GPUs: the .cu files beside these classes, specialised by constants, compiled
 * by NVRTC, cached, and launched through JCuda's driver API. Only the point function is printed.
 */
package rankine.device.cuda;
