/** NVIDIA's driver and libraries: memory, modules, NVRTC, cuBLAS and NCCL. */
package rankine.device.gpu.cuda;
