package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.hydro.remap.SingleRemaps;
import rankine.io.plot.Axis;
import rankine.io.plot.LinePlot;

/** What {@code make accuracy} runs. Its name keeps it out of the suite. */
class AccuracyTable {
  @TempDir Path folder;

  @Test
  void everyDemandIsMet() throws IOException {
    Demands demands = new Demands(folder);
    demands.soundWave();
    demands.sod();
    demands.sodAcross(2);
    demands.sodAcross(3);
    demands.leBlanc(180, 0.07);
    demands.leBlanc(720, 0.02);
    demands.kidder();
    demands.noh();
    demands.planarSedov();
    demands.axisymmetricSedov();
    demands.copper();
    demands.formula(5);
    demands.formulaWithShortSteps();
    demands.energy();
    new SingleRemaps(
            (name, value, least, most) ->
                demands.rows.add(new Demands.Row(name, value, least, most)))
        .all();
    new RemapDemands(demands, folder).all();
    Files.write(
        Path.of("target", "accuracy.txt"), demands.rows.stream().map(Object::toString).toList());
    plot(demands, Path.of("target", "sound-wave.png"));
    assertEquals(List.of(), demands.missed());
  }

  private static void plot(Demands demands, Path file) throws IOException {
    LinePlot plot =
        new LinePlot(
            "A sound wave after one period", Axis.log("Zones"), Axis.log("Relative L2 error of v"));
    double[] zones = {4, 8, 16, 32};
    for (String run : List.of(Demands.STANDARD, "[run]")) {
      for (int degree : new int[] {2, 3}) {
        plot.points(
            (run.equals(Demands.STANDARD) ? "standard" : "limited") + ", degree " + degree,
            zones,
            Arrays.stream(zones).map(n -> demands.soundError((int) n, degree, run)).toArray());
      }
    }
    plot.write(file);
  }
}
