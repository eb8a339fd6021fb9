package rankine.hydro.internal.step;

import java.util.StringJoiner;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.fem.Spaces;
import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.hydro.internal.setup.Discretisation;
import rankine.physics.PointPhysics;
import rankine.physics.Viscosity;
import rankine.support.Text;

/** Says where and why the time step collapsed. */
public final class Collapse {
  private Collapse() {}

  /**
   * Finds the zone that limits the failed state, and places it by the last good one. Collective.
   */
  public static String explain(
      Discretisation fixed, State failed, State good, Clock clock, HydroSettings settings) {
    double[] rates = fixed.assembly().zoneRates(fixed.fields(failed));
    int worst = 0;
    for (int zone = 1; zone < rates.length; zone++) {
      worst = rates[zone] > rates[worst] ? zone : worst;
    }
    Communicator comm = fixed.machine().comm();
    double largest = comm.max(rates.length == 0 ? 0 : rates[worst]);
    boolean mine = rates.length > 0 && rates[worst] == largest;
    String zone =
        comm.allGather(mine ? describe(fixed.spaces(), worst, good) : "").stream()
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElseThrow();
    String fault =
        largest == PointPhysics.NOT_FINITE
            ? "has a state that is not finite, and is not inverted"
            : largest == PointPhysics.INVERTED
                ? "is inverted"
                : "is not inverted yet, but too thin or too hot";
    boolean inviscid =
        settings.problem().viscosity() == Viscosity.NONE && !settings.imposeViscosity();
    return Text.format(
        "the time step collapsed to %.1e at t = %.8g, in step %d: %s %s. Try a smaller -cfl, a lower order, %san earlier -tf,"
            + " and check %s.",
        clock.dt(),
        clock.time(),
        clock.step() + 1,
        zone,
        fault,
        inviscid ? "viscosity (-iv), or " : "or ",
        settings.problem() instanceof Scenario
            ? "the case's boundaries"
            : "that boundary attributes 1, 2 and 3 are the walls across x, y and z");
  }

  private static String describe(Spaces spaces, int zone, State state) {
    int nodes = spaces.shape().nodes();
    int[] rows = spaces.restriction().nodeRows();
    StringJoiner centre = new StringJoiner(", ", "(", ")");
    for (double[] component : state.position().read()) {
      double sum =
          IntStream.range(0, nodes)
              .mapToDouble(node -> component[rows[spaces.batching().at(zone, nodes, node)]])
              .sum();
      centre.add(Text.format("%.5g", sum / nodes));
    }
    long number = spaces.globalZone(zone);
    return Text.format(
        "zone %d at %s, from zone %d of the unrefined mesh,",
        number, centre, spaces.mesh().baseZone(number));
  }
}
