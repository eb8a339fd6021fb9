package rankine.cli.study;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.device.gpu.cuda.Nccl;
import rankine.linalg.Machines;

class SparseStudiesTest {
  private static final String QUICK = " --threads 1 --warmup 0 --check ";

  private static JsonObject record(int ranks, String line, Path folder) throws IOException {
    Path file = folder.resolve("record.json");
    Run.onRanks(ranks, line + QUICK + "--json " + file).succeeded();
    JsonObject record = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    assertEquals(0, figure(record, "check", "error"), 1e-6);
    assertEquals(ranks, record.getAsJsonArray("per_rank").size());
    return record;
  }

  private static double figure(JsonObject record, String section, String name) {
    return record.getAsJsonObject(section).get(name).getAsDouble();
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 5pt", "cpu, 9pt", "cpu, 7pt", "cpu, 27pt", "cuda, 27pt"})
  void weakAndStrongScalingBuildTheSameProblem(String device, String stencil, @TempDir Path folder)
      throws IOException {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    String line = "spmv --solve -d " + device + " --stencil " + stencil;
    JsonObject strong = record(1, line + " --size 303", folder);
    JsonObject weak = record(3, line + " --size 101 --weak", folder);
    assertEquals(303, figure(weak, "matrix", "rows"));
    assertEquals(figure(strong, "matrix", "nonzeros"), figure(weak, "matrix", "nonzeros"));
    assertEquals(figure(strong, "solve", "iterations"), figure(weak, "solve", "iterations"));
    assertEquals(0, figure(weak, "solve", "residual"), 1e-8);
    assertEquals(
        2e-9 * figure(weak, "matrix", "nonzeros") / figure(weak, "seconds", "median"),
        figure(weak, "rates", "gflops"),
        1e-9);
  }

  private static Path matrix(Path folder, String text) throws IOException {
    return Files.writeString(
        folder.resolve("a.mtx"),
        "%%MatrixMarket matrix coordinate real " + text.replace(';', '\n'));
  }

  @Test
  void aFileMayHaveFewerRowsThanRanks(@TempDir Path folder) throws IOException {
    Path file = matrix(folder, "general;2 5 4;1 5 1;2 1 2;2 1 3;2 3 4");
    assertEquals(3, figure(record(4, "spmv --matrix " + file, folder), "matrix", "nonzeros"));
    Run.of("spmv --solve --matrix " + file).failed(2, "square");
  }

  @Test
  void failuresSetTheStatus(@TempDir Path folder) throws IOException {
    Run.of("spmv --size 500 --solve -cgm 2").failed(1, "did not converge");
    Run.onRanks(2, "spmv --solve --matrix " + matrix(folder, "symmetric;2 2 2;1 1 1;2 1 1"))
        .failed(2, "row 2");
    Run.onRanks(2, "spmv --matrix " + matrix(folder, "general;2 2 1;1 1 x")).failed(2, "line 3");
    Run.of("spmv --check --matrix " + matrix(folder, "general;1 1 2;1 1 1e308;1 1 1e308"))
        .failed(1, "--check failed");
    // CG's own sums underflow, so that it would take zero for the solution.
    Run.of("spmv --solve --matrix " + matrix(folder, "general;1 1 1;1 1 1e-200"))
        .failed(1, "did not converge");
    Run.onRanks(2, "spmv --size 9 --json " + folder).failed(2, "--json cannot write");
    Run.of("spmv --matrix " + matrix(folder, "general;9 9 99999999999999")).failed(1, "is missing");
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "spmv --size 100000000000000|1|is missing",
        "spmv --size 0|2|--size",
        "spmv --stencil 3pt|2|27pt",
        "spmv --matrix a.mtx --weak|2|Drop",
        "spmv --matrix absent.mtx|2|does not exist",
        "spmv --amg|2|--backend hypre",
        "spmv --backend hypre -d cuda|2|runs on the CPU",
        "spmv -cgm 5|2|--solve",
        "spmv --solve -cgt 5|2|between 0 and 1",
        "dslash --xdim 16384 --ydim 16384 --zdim 16384 --tdim 16384 --partition 15|1|is missing",
        "dslash --tgridsize 2|2|1 rank",
        "dslash --ydim 2 --partition 2|2|--ydim 3",
        "dslash --prec half|2|single"
      })
  void refusesWithOneLine(String line, int status, String phrase) {
    Run.of(line).failed(status, phrase);
  }

  @Test
  void dslashReportsTheRealGrid(@TempDir Path folder) throws IOException {
    JsonObject lattice =
        record(
                4,
                "dslash --xdim 3 --ydim 4 --zdim 2 --tdim 3 --xgridsize 2 --partition 2 --niter 2 --prec single",
                folder)
            .getAsJsonObject("lattice");
    assertEquals("[2,1,1,2]", lattice.get("grid").toString());
    assertEquals("[6,4,2,6]", lattice.get("global").toString());
    assertEquals("[\"x\",\"y\",\"t\"]", lattice.get("halos").toString());
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"host", "gpu-aware", "nccl"})
  void oneGpuExercisesEachTransport(String transport, @TempDir Path folder) throws IOException {
    Machines.assumeGpu();
    assumeTrue(!transport.equals("nccl") || Nccl.isInstalled(), "no NCCL");
    JsonObject record =
        record(
            1,
            "dslash -d cuda --xdim 8 --ydim 4 --zdim 4 --tdim 8 --partition 9 --transport "
                + transport,
            folder);
    // Two buffers of four faces, each with three layers of 128 sites.
    assertEquals(
        transport.equals("host") ? 2 * 4 * 3 * 128 * 48 : 0,
        figure(record, "memory_bytes", "pinned_sum"));
  }
}
