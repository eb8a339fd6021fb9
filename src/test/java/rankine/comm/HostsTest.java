package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.cli.Main;
import rankine.cli.Run;
import rankine.cli.scale.ReportCommandTest;
import rankine.cli.solve.RecordTest;
import rankine.device.cpu.x86.Processor;
import rankine.io.probe.Probes;
import rankine.support.Text;

/** Real jobs over several hosts, under Open MPI and MPICH. */
@Tag("mpi")
@Tag("slow")
class HostsTest {
  private static final String SEDOV = "-p 1 -dim 2 -rs 2 -cgt 1e-14 --threads 1 ";
  private static final String SHORT = SEDOV + "-ms 3 ";
  private static final String CASE =
      """
      version = 2
      mesh = { box = { low = [0, 0], high = [1, 1], zones = [8, 8] } }
      run = { final_time = 0.05 }
      material.gas = { eos = "ideal_gas", gamma = 1.4 }
      region = [{ material = "gas", density = 1, pressure = "1 + 3 * x * y" }]
      boundary = [{ type = "slip" }]
      gauge = [{ name = "near", position = [0.1, 0.2] }, { name = "far", position = [0.9, 0.7] }]
      """;

  @TempDir Path folder;

  private String remapped(String prefix) throws IOException {
    Path file = Files.writeString(folder.resolve("case.toml"), CASE);
    return "--case "
        + file
        + " --remap smooth --remap-every 2 -ms 4 -cgt 1e-14 --threads 1 -k "
        + folder.resolve(prefix);
  }

  private double[] lastRow(String prefix, String gauge) throws IOException {
    String row = Files.readAllLines(Probes.table(folder.resolve(prefix), gauge)).getLast();
    return Stream.of(row.split(",", -1))
        .filter(cell -> cell.matches("-?\\d.*"))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private JsonObject hardware() throws IOException {
    return RecordTest.read(folder.resolve("run.json")).getAsJsonObject("hardware");
  }

  /** Each MPI goes on from a checkpoint that the other division of the ranks wrote. */
  @Test
  void unevenHostsGiveOneRanksResultsUnderBothMpis() throws IOException, InterruptedException {
    Run.of(SHORT + "--checkpoint " + folder.resolve("saved")).succeeded();
    String mixed = Run.of(remapped("alone")).succeeded().lastStep();
    int steps = 3;
    for (String slots : List.of("2,1", "1,2")) {
      Hosts hosts = new Hosts(folder, slots);
      steps += 4;
      hosts
          .shell(
              hosts.job(
                  (slots.equals("2,1") ? Hosts.OPEN_MPI : Hosts.mpich()) + " -n 3",
                  "-p 1 -m "
                      + Path.of("data/square01_quad.mesh").toAbsolutePath()
                      + " -rs 0 -cgt 1e-14 -chk --threads 1 --json run.json",
                  remapped(slots),
                  "--restart saved --checkpoint saved --threads 1 -ms " + steps,
                  "spmv --size 3000 --check --threads 1 --warmup 1 -r 2",
                  "gemm -m 50 -n 40 -k 90 --test --threads 1 -r 1"))
          .succeeded();
      String out = hosts.result(0).succeeded().out();
      assertTrue(out.contains("3 ranks on 2 hosts") && out.contains("Checks passed"), out);
      assertEquals(2, hardware().get("nodes").getAsInt());
      for (String kind : List.of("halo_seconds", "sum_seconds")) {
        JsonObject seconds = hardware().getAsJsonObject("communication").getAsJsonObject(kind);
        assertTrue(
            0 < seconds.get("min").getAsDouble()
                && seconds.get("min").getAsDouble() <= seconds.get("max").getAsDouble(),
            kind + seconds);
      }
      assertEquals(mixed, hosts.result(1).succeeded().lastStep());
      for (String gauge : List.of("near", "far")) {
        assertArrayEquals(lastRow("alone", gauge), lastRow(slots, gauge), 1e-9);
      }
      assertEquals(
          Run.of(SEDOV + "-ms " + steps).lastStep(), hosts.result(2).succeeded().lastStep());
      hosts.result(3).succeeded();
      hosts.result(4).succeeded();
    }
  }

  @Test
  void filesThatDifferBetweenHostsCannotChangeAResult() throws IOException, InterruptedException {
    Files.writeString(folder.resolve("a.toml"), CASE);
    Files.copy(Path.of("data/square01_quad.mesh"), folder.resolve("a.mesh"));
    Files.writeString(
        folder.resolve("a.mtx"),
        "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 1\n");
    Run.of(SHORT + "--checkpoint " + folder.resolve("a.saved")).succeeded();
    Run.of(SEDOV + "-ms 4 --checkpoint " + folder.resolve("later")).succeeded();
    String ofCase = " -ms 1 -cgt 1e-14 --threads 1 -k " + folder.resolve("k");
    Hosts hosts = new Hosts(folder, "1,1");
    hosts
        .shell(
            """
        on node1 "cd $PWD; cp a.* own; cp a.mesh own/only.mesh"
        on node2 "cd $PWD; cp later own/a.saved; sed 's/^0.5 0.5/0.55 0.5/' a.mesh >own/a.mesh; ! cmp -s a.mesh own/a.mesh"
        on node2 "cd $PWD; sed 's/density = 1/density = 2/' a.toml >own/a.toml; sed 's/2 2 1/2 2 3/' a.mtx >own/a.mtx"
        """
                + hosts.job(
                    Hosts.OPEN_MPI + " -n 2",
                    "--case own/a.toml" + ofCase,
                    SHORT + "-m own/a.mesh",
                    SHORT + "-m own/only.mesh",
                    "--restart own/a.saved -ms 9",
                    "spmv --matrix own/a.mtx",
                    SHORT + "--checkpoint own/new",
                    SHORT + "--paraview -k own/k",
                    SHORT + "-visit -k own/k",
                    SHORT + "-m own/none.mesh",
                    SHORT + "--paraview -visit -k k"))
        .succeeded();
    assertEquals(
        Run.of("--case " + folder.resolve("a.toml") + ofCase).lastStep(),
        hosts.result(0).succeeded().lastStep());
    String square = Run.of(SHORT + "-m data/square01_quad.mesh").lastStep();
    assertEquals(square, hosts.result(1).succeeded().lastStep());
    assertEquals(square, hosts.result(2).succeeded().lastStep());
    hosts.result(3).failed(2, "node2 has another own/a.saved");
    hosts.result(4).failed(2, "node2 has another own/a.mtx");
    for (int line = 5; line < 8; line++) {
      hosts.result(line).failed(2, "node2 does not see what node1 writes");
      assertFalse(hosts.result(line).out().contains("step "));
    }
    hosts.result(8).failed(2, "none.mesh does not exist");
    hosts.result(9).succeeded();
    assertTrue(Files.readString(folder.resolve("k_000000.mfem_root")).contains("\"domains\": 2"));
  }

  /** One long solve outweighs the calls of set-up. A host's first rank alone sums through MPI. */
  @Test
  void oneSumForEachHostCrossesTheNetwork() throws IOException, InterruptedException {
    assumeTrue(
        Runtime.getRuntime().availableProcessors() > 1 && Processor.lanes() > 0,
        "no solve in shared memory here");
    Hosts hosts = new Hosts(folder, "2,2");
    String flags = "-p 1 -dim 2 -rs 3 -ms 0 -s 1 -cgt 0 -cgm 250 --threads 1 --json run.json";
    Run run =
        hosts
            .shell(
                "cc -shared -fPIC -o count.so "
                    + Hosts.quoted(
                        Path.of("src/test/resources/rankine/comm/count.c").toAbsolutePath())
                    + "\n"
                    + hosts.job(
                        "mpirun -x RANKINE_MPI=libmpi.so.40 -n 4 env LD_PRELOAD=$PWD/count.so:$HOSTS_NAP",
                        flags))
            .succeeded();
    hosts.result(0).succeeded();
    double iterations =
        RecordTest.read(folder.resolve("run.json"))
            .getAsJsonObject("figures_of_merit")
            .get("cg_iterations")
            .getAsDouble();
    assertTrue(iterations > 150, iterations + " iterations");
    for (String host : List.of("node1", "node2")) {
      List<double[]> counts =
          run.err()
              .lines()
              .filter(line -> line.startsWith("counted " + host))
              .map(
                  line ->
                      Text.words(line).stream().skip(2).mapToDouble(Double::parseDouble).toArray())
              .sorted(Comparator.comparingDouble(ofRank -> ofRank[0]))
              .toList();
      assertEquals(2, counts.size(), run.err());
      assertTrue(counts.get(0)[0] < 20, run.err());
      assertEquals(iterations + 50, counts.get(1)[0], 50, run.err());
      for (double[] ofRank : counts) {
        assertTrue(ofRank[1] < iterations + 40 && ofRank[2] == 0, run.err());
      }
    }
  }

  @Test
  void theDoctorComparesTheHosts() throws IOException, InterruptedException {
    String doctor = Hosts.java(Main.class) + " doctor";
    String out =
        new Hosts(folder, "1,1")
            .shell(
                "mpirun -wdir $PWD/own -n 1 "
                    + doctor
                    + " : -wdir $PWD/own -n 1 env RANKINE_METIS=libnone.so "
                    + doctor)
            .succeeded()
            .out();
    for (String line :
        List.of(
            "Host +found +node1",
            "MPI calls +found +through its .*",
            "The job has 2 ranks on 2 hosts.",
            "Binding +found +node2: 1 rank, on processors \\d.*",
            "JDK +same .*",
            "METIS +DIFFERS +node2: .*libnone.so.*",
            "Folder +DIFFERS +node2 does not share .*",
            "Latency +found .*the slowest host is node2")) {
      assertTrue(
          out.lines().anyMatch(printed -> printed.matches(line)), line + " is not in " + out);
    }
  }

  /** The first size holds a barrier and no more; the second holds nothing. */
  @Test
  void aFullSharedMemoryLeavesTheMessagesToMpi() throws IOException, InterruptedException {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "one core");
    Hosts hosts = new Hosts(folder, "2,1");
    String alone = Run.of(SHORT).lastStep();
    for (String fill : List.of("true", "head -c 4096 /dev/zero >/dev/shm/fill")) {
      Run run =
          hosts
              .shell(
                  "on node1 'mount -o remount,size=4k /dev/shm; "
                      + fill
                      + "'\n"
                      + hosts.job("mpirun --mca btl tcp,self -n 3", SHORT)
                      + "\non node1 ls /dev/shm")
              .succeeded();
      assertFalse(run.out().contains("rankine"), run.out());
      String out = hosts.result(0).succeeded().out();
      assertTrue(
          out.matches(
              "(?s).*Note: "
                  + (fill.equals("true") ? "some" : "all")
                  + " messages [^\n]*/dev/shm on node1.*"),
          out);
      assertEquals(alone, hosts.result(0).lastStep());
    }
  }

  @Test
  void aDroppedLinkIsNamed() throws IOException, InterruptedException {
    String out =
        new Hosts(folder, "1,1")
            .shell(
                "mpirun -x RANKINE_WAIT_SECONDS=1 -n 2 "
                    + Hosts.java(Main.class)
                    + """
         -p 2 -dim 1 -rs 4 -cfl 1e-6 -vs 1 --threads 1 --simd-lanes 1 >out 2>>err &
        until grep -qs '^step' out; do kill -0 $!; sleep 0.1; done
        : >err
        link node2 down
        until grep -q 'rank 0 on node1 has waited' err; do kill -0 $!; sleep 0.1; done
        cat err
        link node2 up
        kill $!
        """)
            .succeeded()
            .out();
    assertTrue(
        out.matches(
            "(?s).*rank 0 on node1 has waited 1 s for (messages to or from rank 1 on node2|a call in which all).*"),
        out);
  }

  @Test
  void aStudyRunsOnTheJobsHostsAndReportsThem() throws IOException, InterruptedException {
    Run.process(Map.of(), List.of("./rankine", "--help")).succeeded();
    String out =
        new Hosts(folder, "1,1")
            .shell(
                Hosts.quoted(Path.of("rankine").toAbsolutePath())
                    + " scale solver --ranks 1,2 --sizes 8 --repeats 1 --out study -- -ms 1 --warmup 0")
            .succeeded()
            .out();
    assertFalse(out.contains("Warning"), out);
    assertTrue(
        Files.readString(folder.resolve("study/runs/solver-size8-ranks1-1.log"))
            .contains("rank 0 -> node1"));
    assertEquals(List.of(1.0, 2.0), ReportCommandTest.column(folder.resolve("study"), "Nodes"));
    for (String column : List.of("Halos s", "Sums s")) {
      assertTrue(ReportCommandTest.column(folder.resolve("study"), column).getLast() > 0, column);
    }
  }
}
