package rankine.device.gpu.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.Run;
import rankine.device.gpu.cuda.CudaCalls.CudaEvent;
import rankine.device.gpu.cuda.CudaCalls.CudaGraph;
import rankine.device.gpu.cuda.CudaCalls.CudaModule;
import rankine.device.gpu.cuda.CudaCalls.CudaStream;
import rankine.support.AllocationException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** Holds both ways of calling the driver to cuda.h, without a GPU, through a stand-in. */
class CudaCallsTest {
  private static final String EXPECTED =
      """
      cuInit 0
      2 GPUs for CUDA 12: card 41, GPU-292a2b2c-2d2e-2f30-3132-333435363738, sm_86, 132, 99000, 41
      cuDevicePrimaryCtxRetain 41
      cuCtxSetCurrent 0x7f0000000001
      FreeMemory[bytes=21474836480, total=30064771072]
      cuStreamCreateWithPriority non-blocking=1 -2147483648
      cuMemAlloc_v2 64
      cuMemHostAlloc 32 mapped=1
      cuMemAlloc_v2 8589934592
      out of memory
      cuMemcpyAsync 8 64 5000000000 0x7f0000000002
      cuEventCreate untimed=1
      cuEventRecord 0x7f0000000003 0x7f0000000002
      cuStreamWaitEvent 0x7f0000000002 0x7f0000000003 0
      cuEventSynchronize 0x7f0000000003
      cuEventCreate untimed=0
      cuEventElapsedTime 0x7f0000000003 0x7f0000000003
      1.5 ms
      cuEventDestroy_v2 0x7f0000000003
      cuStreamBeginCapture_v2 0x7f0000000002 local=1
      cuMemsetD8Async 16 0 48 0x7f0000000002
      cuStreamEndCapture 0x7f0000000002
      cuGraphInstantiateWithFlags 0x7f0000000004 priorities=1
      cuGraphDestroy 0x7f0000000004
      cuGraphLaunch 0x7f0000000005 0x7f0000000002
      cuGraphExecDestroy 0x7f0000000005
      cuModuleGetFunction 0x7f0000000006 update
      cuFuncSetAttribute 0x7f0000000007 shared=1 50000
      cuOccupancyMaxActiveBlocksPerMultiprocessor 0x7f0000000007 128 50000
      cuLaunchKernel 0x7f0000000007 3x1x1 128x1x1 50000 0x7f0000000002 {-7 2.5} extra=0
      cuLaunchCooperativeKernel 0x7f0000000007 9x1x1 128x1x1 50000 0x7f0000000002 {8}
      together: true false false
      cuModuleUnload 0x7f0000000006
      the CUDA driver reported CUDA_ERROR_INVALID_IMAGE. Check the GPU with nvidia-smi, or use -d cpu.
      cuStreamSynchronize 0x7f0000000002
      cuCtxSynchronize all
      cuMemFree_v2 0
      cuMemFreeHost 64
      cuStreamDestroy_v2 0x7f0000000002
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void compileTheStandIn() throws IOException, InterruptedException {
    assumeTrue(
        Run.process(Map.of(), List.of("sh", "-c", "command -v nvcc")).status() == 0,
        "no nvcc, which has cuda.h");
    List<String> command =
        new ArrayList<>(
            Run.split(
                "nvcc -shared -Xcompiler -fPIC -cudart none src/test/resources/rankine/device/driver.c -o"));
    command.add(folder.resolve(Driver.FILE).toString());
    Run.process(Map.of(), command).succeeded();
  }

  @ParameterizedTest
  @CsvSource({"jcuda, JCuda", "foreign, java.lang.foreign"})
  void eachCallReachesItsSymbolWithItsArguments(String way, String access)
      throws IOException, InterruptedException {
    assumeTrue(way.equals("foreign") || System.getProperty("os.arch").equals("amd64"));
    Run run =
        Run.process(
                Map.of("LD_LIBRARY_PATH", folder.toString(), "RANKINE_CUDA", way),
                List.of(
                    System.getProperty("java.home") + "/bin/java",
                    "--enable-native-access=ALL-UNNAMED",
                    "-cp",
                    System.getProperty("java.class.path"),
                    EveryCall.class.getName()))
            .succeeded();
    assertEquals(EXPECTED + access + "\n", run.out());
  }

  /** Runs in a process of its own, as other tests would take the stand-in for a GPU. */
  static final class EveryCall {
    private EveryCall() {}

    static void main() {
      CudaCalls calls = Driver.calls();
      System.out.print(
          Text.format(
              "%d GPUs for CUDA %d: %s, %s, sm_%d, %d, %d, %d%n",
              calls.deviceCount(),
              Driver.major(),
              Driver.name(1),
              Driver.uuid(1),
              Driver.capability(1),
              calls.attribute(1, CudaCalls.MULTIPROCESSOR_COUNT),
              calls.attribute(1, CudaCalls.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
              calls.totalBytes(1) >> 32));
      calls.context(1).run();
      System.out.println(calls.freeMemory());
      CudaStream stream = calls.stream(Integer.MIN_VALUE);
      long device = calls.allocate(64);
      long host = calls.allocatePinned(32);
      try {
        calls.allocate(1L << 33);
      } catch (AllocationException e) {
        System.out.println("out of memory");
      }
      stream.copy(device + 8, host, 5_000_000_000L);
      CudaEvent event = calls.event(false);
      stream.record(event);
      stream.await(event);
      event.synchronize();
      System.out.println(calls.event(true).millisecondsSince(event) + " ms");
      event.destroy();
      CudaGraph graph = stream.capture(() -> stream.clear(device + 16, 48));
      graph.launch();
      graph.destroy();
      launchKernels(calls, stream);
      stream.synchronize();
      calls.drain();
      calls.free(device);
      calls.freePinned(host);
      stream.destroy();
      System.out.println(calls.access());
    }

    private static void launchKernels(CudaCalls calls, CudaStream stream) {
      CudaModule module = calls.load("code".getBytes(StandardCharsets.US_ASCII));
      Kernel kernel = new Kernel(module, "update", stream, 128, 50_000);
      kernel.put(-7).putReal(2.5).launch(kernel.residentBlocks());
      System.out.println(
          "together: "
              + kernel.put(8).launchTogether(9)
              + " "
              + kernel.launchTogether(101)
              + " "
              + kernel.launchTogether(1001));
      module.unload();
      try {
        calls.load(new byte[4]);
      } catch (RunFailedException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
