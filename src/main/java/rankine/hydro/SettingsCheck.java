package rankine.hydro;

import rankine.fem.basis.Orders;
import rankine.hydro.setup.InitialConditions;
import rankine.physics.Viscosity;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** Refuses settings that cannot run. A message names a setting and the flag that stands for it. */
final class SettingsCheck {
  private SettingsCheck() {}

  static void all(HydroSettings settings, int dimension) {
    orders(settings.orders());
    demand(
        settings.stepping().finalTime() > 0,
        "the final time (-tf)",
        settings.stepping().finalTime(),
        "above 0");
    positive("the CFL number (-cfl)", settings.stepping().cfl());
    tolerance(settings.stop().tolerance());
    iterations(settings.stop().limit());
    demand(
        settings.originTolerance() >= 0,
        "the origin's tolerance (-dtol)",
        settings.originTolerance(),
        "at least 0");
    double blast = InitialConditions.of(settings.problem(), dimension).originBlast();
    demand(
        blast >= 0 && Double.isFinite(blast),
        "the blast's energy (-E0)",
        blast,
        "finite and not negative");
  }

  static void orders(Orders orders) {
    kinematic(orders.kinematic());
    thermo(orders.thermo());
    quadrature(orders.quadrature());
    if (orders.thermo() > orders.kinematic()) {
      throw new BadInputException(
          Text.format(
              "-ot %d is above -ok %d. Give -ot from 0 to -ok; one below it is usual.",
              orders.thermo(), orders.kinematic()));
    }
    if (orders.linePoints() <= orders.kinematic()) {
      throw new BadInputException(
          Text.format(
              "-oq %d has too few points for -ok %d: the mass matrix would be singular. Give at least -oq %d.",
              orders.quadrature(), orders.kinematic(), 2 * orders.kinematic()));
    }
  }

  static int kinematic(int degree) {
    return within("the kinematic degree (-ok)", degree, 1, HydroSettings.MAX_DEGREE);
  }

  static int thermo(int degree) {
    return within("the thermodynamic degree (-ot)", degree, 0, HydroSettings.MAX_DEGREE);
  }

  static int quadrature(int order) {
    within(
        "the quadrature's order (-oq)", Math.max(order, -1), -1, 4 * HydroSettings.MAX_DEGREE - 1);
    return order;
  }

  static double tolerance(double tolerance) {
    demand(
        tolerance >= 0 && tolerance < 1,
        "the velocity solve's tolerance (-cgt)",
        tolerance,
        "from 0 to below 1");
    return tolerance;
  }

  static double minStep(double step) {
    demand(
        step >= 0 && Double.isFinite(step),
        "the least step (--min-dt)",
        step,
        "finite and not negative");
    return step;
  }

  /** Warns of what can run, but should not. */
  static void advise(HydroSettings settings, Notices notices) {
    int degree = settings.orders().kinematic();
    double stable = settings.scheme().stableCfl(degree);
    // The slack admits the number as it is printed.
    if (settings.viscosity() != Viscosity.NONE && settings.stepping().cfl() > 1.005 * stable) {
      notices.warn(
          Text.format(
              "rk2avg (-s 7) with viscosity may be unstable at -cfl %s and -ok %d. Give -cfl %.3g or less.",
              settings.stepping().cfl(), degree, stable));
    }
  }

  static int iterations(int limit) {
    demand(limit >= 1, "the velocity solve's limit (-cgm)", limit, "at least 1");
    return limit;
  }

  static double positive(String name, double value) {
    demand(value > 0 && Double.isFinite(value), name, value, "finite and above 0");
    return value;
  }

  static int within(String name, long value, int least, int most) {
    demand(
        value >= least && value <= most,
        name,
        value,
        "a whole number from " + least + " to " + most);
    return (int) value;
  }

  private static void demand(boolean good, String name, Number value, String wanted) {
    if (!good) {
      throw new BadInputException(name + " is " + value + ", but must be " + wanted + ".");
    }
  }
}
