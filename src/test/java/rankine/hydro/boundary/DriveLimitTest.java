package rankine.hydro.boundary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.hydro.Cases;

/** The steps resolve a drive that is brief and local at once. */
class DriveLimitTest {
  @TempDir Path folder;

  private double work(double place, String sign) {
    String text =
        """
        mesh.box = { low = [0, 0], high = [0.1, 1], zones = [2, 40] }
        run.final_time = 0.6
        material.gas = { eos = 'ideal_gas', gamma = 1.4 }
        region = [{ material = 'gas', density = 1, pressure = 0.01 }]
        [[boundary]]
        type = 'slip'
        [[boundary]]
        attribute = 'x_low'
        type = 'pressure'
        pressure = '0.01 %s 2 * exp(-((t - 0.5) / 1e-4)^2 - ((y - %s) / 0.012)^2)'
        """
            .formatted(sign, place);
    return Cases.with(
        Cases.load(folder, text),
        run -> {
          run.run();
          return run.work().boundaries();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"+", "-"})
  void aLocalPulseDoesTheSameWorkWhereverItStrikes(String sign) {
    double middle = work(0.5, sign);
    assertTrue(Math.abs(middle) > 1e-7, "" + middle);
    for (double place : new double[] {0.1, 0.2, 0.8}) {
      assertEquals(middle, work(place, sign), 0.02 * Math.abs(middle), "at " + place);
    }
  }
}
