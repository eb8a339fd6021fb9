package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTimesTest {
  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.07, 1.0 / 3, 2.5e-9, 1e7, Math.PI})
  void anIntervalGivesEachMultipleOnce(double interval) {
    OutputTimes times = OutputTimes.every(interval);
    double time = 0;
    for (int k = 1; k <= 500; k++) {
      time = times.after(time);
      assertEquals(k * interval, time, 2 * Math.ulp(time));
      assertTrue(times.includes(time));
      assertFalse(times.includes(Math.nextDown(time)) || times.includes(Math.nextUp(time)));
    }
  }
}
