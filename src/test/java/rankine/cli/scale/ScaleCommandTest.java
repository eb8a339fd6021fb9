package rankine.cli.scale;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToLongBiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.bench.scaling.Mpirun;
import rankine.bench.scaling.Scaling;
import rankine.cli.Run;
import rankine.cli.flags.CaseOptions;
import rankine.cli.print.Console;
import rankine.cli.solve.Job;
import rankine.cli.solve.SolveCommand;
import rankine.comm.SingleProcess;

class ScaleCommandTest {
  @TempDir Path folder;

  private Run scale(String flags, String eachRun) {
    return Run.of("scale " + flags + " --out '" + folder + "' -- " + eachRun);
  }

  @Test
  void aStudyRunsUnderMpirunAndAFailedCaseKeepsTheOthers() throws IOException {
    // A mesh of 2^36 zones is refused for want of memory.
    scale("solver --ranks 1,2 --repeats 1 --sizes 64,68719476736", "-dim 2 -ms 2 --simd-lanes 1")
        .failed(1, "2 runs failed");
    assertEquals(List.of(1.0, 2.0), ReportCommandTest.column(folder, "Ranks"));
    assertEquals(List.of(64.0, 64.0), ReportCommandTest.column(folder, "Size"));
    List<Double> shares = ReportCommandTest.column(folder, "Comm %");
    assertTrue(shares.get(0) == 0 && shares.get(1) > 0 && shares.get(1) < 100, shares.toString());
    assertTrue(
        Files.readString(folder.resolve("results.md"))
            .contains("FAILED solver-size68719476736-ranks2, run 1: status"));
  }

  @Test
  void aRunThatHangsIsStopped() throws IOException {
    Path launcher = Files.writeString(folder.resolve("hang"), "sleep 100");
    Run run = scale("spmv --ranks 1 --repeats 1 --timeout 1 --launcher 'sh " + launcher + "'", "");
    run.failed(1, "1 run failed");
    assertTrue(run.out().contains("raise --timeout"), run.out());
  }

  @Test
  void aStrongStudyKeepsItsSizeAndAWeakOneItsShare() {
    for (int ranks : new int[] {1, 2, 3, 6, 8}) {
      for (Scaling scaling : Scaling.values()) {
        long copies = scaling == Scaling.WEAK ? ranks : 1;
        List<String> solver =
            Workload.SOLVER.arguments(List.of(), scaling, OptionalLong.of(1920), ranks);
        assertEquals(
            1920 * copies,
            Job.of(SolveCommand.parser().parse(solver), ranks, _ -> {}).mesh().zones().longValue());
        assertEquals(1728 * copies, product(Workload.GEMM, scaling, ranks));
        assertEquals(20_736 * copies, ranks * product(Workload.DSLASH, scaling, ranks));
      }
    }
  }

  private static long product(Workload workload, Scaling scaling, int ranks) {
    return workload.arguments(List.of(), scaling, OptionalLong.of(12), ranks).stream()
        .filter(word -> word.matches("\\d+"))
        .mapToLong(Long::parseLong)
        .reduce(1, Math::multiplyExact);
  }

  @Test
  void jobScriptsAskForGpusAndPassTextUnchanged() throws IOException, InterruptedException {
    String text = "it's $(touch x) `y` \"z\" *\n#BSUB -q other";
    for (String scheduler : List.of("slurm", "lsf")) {
      List<String> arguments =
          new ArrayList<>(
              Run.split(
                  "solver -d cuda --ranks 6 --ranks-per-node 4 --repeats 1 --orders 3 --account a1 --launcher 'printf %s|' --scheduler "
                      + scheduler));
      arguments.addAll(List.of("--out", folder.resolve("a b").toString(), "--", "-m", text));
      ScaleCommand.run(
          arguments,
          new SingleProcess(),
          new Console(System.out, System.err, false, false),
          line -> SolveCommand.parser().parse(line));
      Path script =
          folder.resolve(
              "a b/solver-order3-ranks6" + (scheduler.equals("lsf") ? ".lsf" : ".sbatch"));
      List<String> lines = Files.readAllLines(script);
      assertTrue(
          lines.containsAll(
              scheduler.equals("lsf")
                  ? List.of(
                      "#BSUB -n 6",
                      "#BSUB -gpu \"num=4:mode=shared:j_exclusive=yes\"",
                      "#BSUB -P a1")
                  : List.of(
                      "#SBATCH --nodes=2",
                      "#SBATCH --mem=0",
                      "#SBATCH --gpus-per-node=4",
                      "#SBATCH --account=a1")),
          lines.toString());
      assertFalse(lines.stream().anyMatch(line -> line.startsWith("#BSUB -q")));
      Run.process(Map.of(), List.of("bash", script.toString())).succeeded();
      String seen = Files.readString(folder.resolve("a b/runs/solver-order3-ranks6-1.log"));
      assertTrue(
          seen.startsWith("-n|6|")
              && seen.contains("|-m|" + text + "|")
              && seen.contains("|-ok|3|-ot|2|-d|cuda|"),
          seen);
    }
  }

  @Tag("mpi")
  @ParameterizedTest
  @CsvSource({
    "mpirun (Open MPI) 4.1.4, '', '', pmix",
    "HYDRA build details:, '', '', pmi2",
    "HYDRA build details:, pmix_v4, '', pmix_v4",
    "'', '', /opt/cray, ''"
  })
  void aSlurmScriptJoinsTheRanksAsTheLoadedMpiNeeds(
      String version, String given, String cray, String expected)
      throws IOException, InterruptedException {
    Map<String, String> programs =
        Map.of("mpirun", "echo '" + version + "'", "srun", "printf %s \"$SLURM_MPI_TYPE\"");
    for (var program : programs.entrySet()) {
      Path file = folder.resolve(program.getKey());
      assertTrue(
          Files.writeString(file, "#!/bin/sh\n" + program.getValue()).toFile().setExecutable(true));
    }
    scale("solver --ranks 2 --sizes 64 --repeats 1 --ranks-per-node 2 --scheduler slurm", "")
        .succeeded();
    String path = folder + ":" + System.getenv("PATH");
    Run.process(
            Map.of("PATH", path, "SLURM_MPI_TYPE", given, "CRAY_MPICH_DIR", cray),
            List.of("bash", folder.resolve("solver-size64-ranks2.sbatch").toString()))
        .succeeded();
    assertEquals(expected, Files.readString(folder.resolve("runs/solver-size64-ranks2-1.log")));
  }

  @Test
  void mistakesAreRefusedBeforeAnythingRuns() {
    scale("", "").failed(2, "needs a workload");
    scale("solver --ranks 1,,2", "").failed(2, "commas");
    scale("solver --weak", "-rs 3").failed(2, "-rs", "weak scaling");
    scale("solver", "-epm 64").failed(2, "-epm", "strong scaling");
    scale("gemm --sizes 10", "-m 5").failed(2, "-m", "--sizes");
    scale("spmv", "--stencil 6pt").failed(2, "--stencil");
    scale("spmv --orders 2", "").failed(2, "--orders");
    scale("dslash --ranks 3", "").failed(2, "multiple of 3");
    scale("solver", "--json=x").failed(2, "--json");
    scale("solver --queue q", "").failed(2, "--scheduler");
    scale("solver --scheduler lsf", "").failed(2, "--ranks-per-node");
    scale("solver --scheduler lsf --ranks-per-node 1 --queue 'a;b'", "").failed(2, "--queue");
    Run.onRanks(2, "scale solver").failed(2, "without mpirun");
    assertFalse(Files.exists(folder.resolve("runs")));
  }

  @Tag("mpi")
  @Test
  void ranksAreBoundWhereTheyFit() {
    Mpirun open = Mpirun.ask("mpirun");
    assertTrue(String.join(" ", open.placing(1, true)).startsWith("mpirun --bind-to core"));
    assertTrue(open.placing(4, true).contains("slot:PE=4"));
    assertTrue(open.placing(4, false).containsAll(List.of("--oversubscribe", "none")));
    Mpirun hydra = new Mpirun("HYDRA build details:");
    assertEquals(List.of("mpirun", "-bind-to", "core:4"), hydra.placing(4, true));
    assertEquals(List.of("mpirun"), hydra.placing(4, false));
  }

  @Test
  void openMpiIsToldToHandOnRankinesVariables() throws IOException, InterruptedException {
    List<String> names = List.of("HOME", "RANKINE_METIS");
    assertEquals(
        List.of("mpirun", "-x", "RANKINE_METIS"),
        Mpirun.ask("mpirun").forwarding(List.of("mpirun"), names));
    assertEquals(List.of("mpirun"), new Mpirun("HYDRA").forwarding(List.of("mpirun"), names));
    Path mpirun = Files.writeString(folder.resolve("mpirun"), "#!/bin/sh\necho \"$KIND: $*\"\n");
    assertTrue(mpirun.toFile().setExecutable(true));
    scale("spmv --ranks 2 --repeats 1 --scheduler lsf --ranks-per-node 1 --launcher " + mpirun, "")
        .succeeded();
    for (String kind : List.of("Open MPI", "HYDRA")) {
      Run.process(
              Map.of("KIND", kind, "RANKINE_METIS", "a b"),
              List.of("bash", folder.resolve("spmv-ranks2.lsf").toString()))
          .succeeded();
      String seen = Files.readString(folder.resolve("runs/spmv-ranks2-1.log"));
      assertEquals(kind.equals("Open MPI"), seen.contains(" -x RANKINE_METIS "), seen);
    }
  }

  @Test
  void aFluxScriptTakesWholeNodesAndAGpuForEachRank() throws IOException {
    Run run = scale("gemm -d cuda --ranks 6 --ranks-per-node 4 --scheduler flux --account a1", "");
    assertTrue(run.succeeded().out().contains("flux batch "), run.out());
    List<String> lines = Files.readAllLines(folder.resolve("gemm-ranks6.flux"));
    assertEquals(
        List.of(
            "--job-name=gemm-ranks6", "--nodes=2", "--exclusive", "--time-limit=30m", "--bank=a1"),
        lines.subList(1, 6).stream().map(line -> line.substring("#flux: ".length())).toList());
    assertEquals(
        3,
        lines.stream()
            .filter(line -> line.matches("flux run .*--nodes=2 .*--gpus-per-task=1 -n 6 .*"))
            .count());
  }

  @Test
  void aCaseKeepsItsMeshOrIsRefinedWithTheRanks() {
    List<String> given = List.of("--case", "meshes/noh.toml", "-rs", "1");
    ToLongBiFunction<Scaling, Integer> zones =
        (scaling, ranks) -> {
          List<String> line =
              Workload.SOLVER.arguments(given, scaling, OptionalLong.empty(), ranks);
          return Job.of(CaseOptions.expand(SolveCommand.parser().parse(line)), ranks, _ -> {})
              .mesh()
              .zones()
              .longValue();
        };
    long one = zones.applyAsLong(Scaling.STRONG, 1);
    assertEquals(one, zones.applyAsLong(Scaling.STRONG, 3));
    assertEquals(64 * one, zones.applyAsLong(Scaling.WEAK, 64));
    scale("solver --weak --ranks 1,3", "--case meshes/noh.toml").failed(2, "powers of");
    scale("solver --sizes 64", "--case meshes/noh.toml").failed(2, "--case sets the size");
  }
}
