/* A stand-in for libcuda.so.1 that prints each call. As it is compiled against cuda.h, its functions
 * have the real signatures, and only the symbols to which that header maps their names.
 * Its memory is the host's, and a handle is a constant that fills both halves of a word. */
#include <cuda.h>
#include <stdio.h>
#include <string.h>

#define SAY(...) (printf("%s ", __func__), printf(__VA_ARGS__), puts(""), fflush(stdout), CUDA_SUCCESS)
#define HANDLE(k) ((void *)(0x7f0000000000 + (k)))
#define AT(address) ((long)((char *)(address) - pool))

static char pool[1 << 16];
static size_t used;

static CUresult take(void **address, size_t bytes) {
  if (bytes > sizeof pool - used) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = pool + used;
  used += bytes;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) { return SAY("%u", flags); }
CUresult cuDriverGetVersion(int *version) { *version = 12080; return CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult error, const char **name) { *name = error == CUDA_ERROR_INVALID_IMAGE ? "CUDA_ERROR_INVALID_IMAGE" : NULL; return CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { *count = 2; return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { *device = 40 + ordinal; return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int length, CUdevice device) { snprintf(name, length, "card %d", device); return CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) { *bytes = (size_t)device << 32; return CUDA_SUCCESS; }
#undef cuDeviceGetUuid
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) { for (int i = 0; i < 16; i++) uuid->bytes[i] = device + i; return CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8
         : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 6
         : which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? 132
         : which == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? 99000 : -device;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { *context = HANDLE(1); return SAY("%d", device); }
CUresult cuCtxSetCurrent(CUcontext context) { return SAY("%p", context); }
CUresult cuCtxSynchronize(void) { return SAY("all"); }

CUresult cuMemGetInfo(size_t *free, size_t *total) { *free = 5UL << 32; *total = 7UL << 32; return CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) { (void)SAY("%zu", bytes); return take((void **)address, bytes); }
CUresult cuMemFree(CUdeviceptr address) { return SAY("%ld", AT(address)); }
CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) { (void)SAY("%zu mapped=%d", bytes, flags == CU_MEMHOSTALLOC_DEVICEMAP); return take(address, bytes); }
CUresult cuMemFreeHost(void *address) { return SAY("%ld", AT(address)); }
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) { return SAY("%ld %ld %zu %p", AT(to), AT(from), bytes, stream); }
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) { return SAY("%ld %d %zu %p", AT(to), value, bytes, stream); }

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) { *stream = HANDLE(2); return SAY("non-blocking=%d %d", flags == CU_STREAM_NON_BLOCKING, priority); }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) { return SAY("%p %p %u", stream, event, flags); }
CUresult cuStreamSynchronize(CUstream stream) { return SAY("%p", stream); }
CUresult cuStreamDestroy(CUstream stream) { return SAY("%p", stream); }

CUresult cuEventCreate(CUevent *event, unsigned flags) { *event = HANDLE(3); return SAY("untimed=%d", flags == CU_EVENT_DISABLE_TIMING); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return SAY("%p %p", event, stream); }
CUresult cuEventSynchronize(CUevent event) { return SAY("%p", event); }
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *time, CUevent start, CUevent end) { *time = 1.5f; return SAY("%p %p", start, end); }
CUresult cuEventDestroy(CUevent event) { return SAY("%p", event); }

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) { return SAY("%p local=%d", stream, mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL); }
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) { *graph = HANDLE(4); return SAY("%p", stream); }
CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags) { *executable = HANDLE(5); return SAY("%p priorities=%d", graph, flags == CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY); }
CUresult cuGraphDestroy(CUgraph graph) { return SAY("%p", graph); }
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) { return SAY("%p %p", executable, stream); }
CUresult cuGraphExecDestroy(CUgraphExec executable) { return SAY("%p", executable); }

CUresult cuModuleLoadData(CUmodule *module, const void *image) { *module = HANDLE(6); return memcmp(image, "code", 4) ? CUDA_ERROR_INVALID_IMAGE : CUDA_SUCCESS; }
CUresult cuModuleUnload(CUmodule module) { return SAY("%p", module); }
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) { *function = HANDLE(7); return SAY("%p %s", module, name); }
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) { return SAY("%p shared=%d %d", function, which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, value); }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads, size_t shared) { *blocks = 3; return SAY("%p %d %zu", function, threads, shared); }

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                        unsigned shared, CUstream stream, void **parameters, void **extra) {
  return SAY("%p %ux%ux%u %ux%ux%u %u %p {%ld %g} extra=%d", function, gx, gy, gz, bx, by, bz, shared, stream,
             ((long *)*parameters)[0], ((double *)*parameters)[1], extra != NULL);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                                   unsigned shared, CUstream stream, void **parameters) {
  if (gx > 100) return gx > 1000 ? CUDA_ERROR_NOT_SUPPORTED : CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  return SAY("%p %ux%ux%u %ux%ux%u %u %p {%ld}", function, gx, gy, gz, bx, by, bz, shared, stream, *(long *)*parameters);
}
