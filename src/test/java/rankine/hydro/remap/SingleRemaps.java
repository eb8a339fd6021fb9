package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import rankine.linalg.SmallMatrices;

/** Single remaps with known answers, as figures beside the ranges in which they must lie. */
public final class SingleRemaps {
  /** Takes a figure. */
  @FunctionalInterface
  public interface Table {
    void add(String name, double value, double least, double most);
  }

  private static final UnaryOperator<double[]> BUMP = Meshes.bump(0.1);

  private final Table table;

  public SingleRemaps(Table table) {
    this.table = table;
  }

  /** All of them, at full size. */
  public void all() {
    wave(2, 2.14e-3, 2.76e-4, 1.7);
    wave(3, 4.68e-5, 1.04e-6, 2.6);
    wave(4, 5.06e-6, 1.88e-7, 2.6);
    for (int degree = 1; degree <= 4; degree++) {
      disc(2, 16, degree);
    }
    disc(3, 6, 2);
    disc(3, 4, 3);
    twist();
  }

  private static Trial box(int dimension, int zones, int degree) {
    return Trial.of(Meshes.box(dimension, zones), 0, degree, degree - 1).withoutWalls();
  }

  /** A smooth density and velocity, on 16² and 32² zones. */
  void wave(int degree, double densityError, double velocityError, double order) {
    Filling filling = Filling.air((x, _) -> Filling.wave(x), Filling::swirl);
    ToDoubleFunction<Sample> offDensity =
        each -> Math.abs(each.mass() - each.volume() * Filling.wave(each.position()));
    ToDoubleFunction<Sample> offVelocity =
        each ->
            each.volume()
                * SmallMatrices.norm(
                    SmallMatrices.plus(each.velocity(), -1, Filling.swirl(each.position())));
    double coarse = Sample.sum(box(2, 16, degree).back(filling, BUMP).after(), offDensity);
    List<Sample> fine = box(2, 32, degree).back(filling, BUMP).after();
    String name = "one remap of a wave, degree " + degree + ": ";
    table.add(name + "L1(density)", Sample.sum(fine, offDensity), 0, densityError);
    table.add(name + "L1(velocity)", Sample.sum(fine, offVelocity), 0, velocityError);
    table.add(
        name + "order",
        Math.log(coarse / Sample.sum(fine, offDensity)) / Math.log(2),
        order,
        Double.POSITIVE_INFINITY);
  }

  /** A jump of 1000 in the density. */
  void disc(int dimension, int zones, int degree) {
    DoubleSummaryStatistics speeds = new DoubleSummaryStatistics();
    Trial.Result result =
        box(dimension, zones, degree)
            .run(
                Filling.disc(),
                BUMP,
                rig -> {
                  Remap.Outcome outcome = rig.remap.moveTo(rig.state, rig.first);
                  Arrays.stream(SmallMatrices.flat(rig.state.velocity().read())).forEach(speeds);
                  return outcome;
                });
    List<Sample> after = result.after();
    String name = "one remap of a jump, " + dimension + "D, degree " + degree + ": ";
    table.add(name + "mass, energy", result.drift(), 0, 1e-10);
    table.add(
        name + "momentum",
        IntStream.range(0, dimension)
            .mapToDouble(
                c -> Sample.change(result.before(), after, at -> at.mass() * at.velocity()[c]))
            .max()
            .orElseThrow(),
        0,
        1e-11);
    table.add(
        name + "overshoot",
        Math.max(0, Sample.most(after, at -> Math.max(1 - at.density(), at.density() / 1000 - 1))),
        0,
        1e-8);
    table.add(name + "least v", speeds.getMin(), -1, 3.2);
    table.add(name + "greatest v", speeds.getMax(), -1, 3.2);
  }

  private static double[] twisted(double[] x) {
    double angle = 2.5 * Math.pow(Math.max(1 - 2 * Filling.offCentre(x), 0), 2);
    double[] arm = {x[0] - 0.5, x[1] - 0.5};
    return new double[] {
      0.5 + Math.cos(angle) * arm[0] - Math.sin(angle) * arm[1],
      0.5 + Math.sin(angle) * arm[0] + Math.cos(angle) * arm[1]
    };
  }

  /** A mesh so twisted that the straight path to the first one folds. */
  void twist() {
    List<Remap.Outcome> outcomes = new ArrayList<>();
    Trial.Result result =
        Trial.of(Meshes.box(2, 8), 0, 2, 1)
            .run(
                Filling.air((_, _) -> 1, x -> new double[x.length]),
                SingleRemaps::twisted,
                rig -> {
                  do {
                    outcomes.add(rig.remap.moveTo(rig.state, rig.first));
                  } while (outcomes.getLast().halvings() > 0 && outcomes.size() < 10);
                  return outcomes.getLast();
                });
    String name = "remaps of a twisted mesh: ";
    table.add(name + "halvings of the first", outcomes.getFirst().halvings(), 1, 9);
    table.add(name + "remaps until it is straight", outcomes.size(), 0, 4);
    table.add(
        name + "error of density",
        Sample.most(result.after(), at -> Math.abs(at.density() - 1)),
        0,
        1e-10);
  }
}
