package rankine.hydro.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.comm.Words;
import rankine.linalg.SmallMatrices;

/**
 * The flow at one place.
 *
 * @param volume that it stands for, with a symmetry's weight
 */
public record Sample(
    double[] position, double volume, double density, double pressure, double[] velocity) {
  /** The names of the quantities that can be compared. */
  public static final List<String> QUANTITIES = List.of("density", "pressure", "velocity");

  /** How far one of the {@link #QUANTITIES} is from another sample's. */
  public double distance(Sample other, String quantity) {
    return switch (quantity) {
      case "density" -> Math.abs(density - other.density);
      case "pressure" -> Math.abs(pressure - other.pressure);
      default -> SmallMatrices.norm(SmallMatrices.plus(velocity, -1, other.velocity));
    };
  }

  public double radius() {
    return SmallMatrices.norm(position);
  }

  /** All ranks' samples, on each. Collective. */
  public static List<Sample> gather(Communicator comm, List<Sample> own, int dimension) {
    double[] packed =
        own.stream()
            .flatMap(
                at ->
                    Stream.of(
                        new double[] {at.volume, at.density, at.pressure},
                        at.position,
                        at.velocity))
            .flatMapToDouble(Arrays::stream)
            .toArray();
    List<Sample> all = new ArrayList<>();
    for (long[] sent : comm.allGather(Words.of(packed))) {
      double[] numbers = Words.doubles(sent);
      for (int at = 3; at < numbers.length; at += 3 + 2 * dimension) {
        all.add(
            new Sample(
                Arrays.copyOfRange(numbers, at, at + dimension),
                numbers[at - 3],
                numbers[at - 2],
                numbers[at - 1],
                Arrays.copyOfRange(numbers, at + dimension, at + 2 * dimension)));
      }
    }
    return all;
  }
}
