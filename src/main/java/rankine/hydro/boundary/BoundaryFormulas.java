package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;
import rankine.support.Text;

/** Evaluates the formulas of the boundary, and notes the first value that is not finite. */
public final class BoundaryFormulas {
  private final Communicator comm;
  private final boolean areUsed;
  private String complaint = "";

  public BoundaryFormulas(Communicator comm, Scenario scenario) {
    this.comm = comm;
    areUsed = scenario.has(Scenario.Piston.class) || scenario.has(Scenario.Load.class);
  }

  /** 0 in place of a value that is not finite. */
  double at(Scenario.Field field, double[] x, double time) {
    double[] event = Arrays.copyOf(x, x.length + 1);
    event[x.length] = time;
    double value = field.at(event);
    if (Double.isFinite(value)) {
      return value;
    }
    if (complaint.isEmpty()) {
      complaint =
          Text.format(
              "%s is %s at %s and t = %.8g, but must be finite. Mend the formula, or end the run earlier.",
              field.where(), value, SmallMatrices.text(x), time);
    }
    return 0;
  }

  /** Any rank's complaint since the last call. Collective. */
  public Optional<String> takeComplaint() {
    String own = complaint;
    complaint = "";
    return areUsed ? comm.firstMessage(own) : Optional.empty();
  }

  boolean areUsed() {
    return areUsed;
  }
}
