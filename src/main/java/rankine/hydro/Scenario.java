package rankine.hydro;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import rankine.fem.space.BoundaryFace;
import rankine.linalg.SmallMatrices;
import rankine.physics.Material;
import rankine.physics.Model;
import rankine.physics.Symmetry;
import rankine.physics.Viscosity;
import rankine.physics.ZoneLaws;

/**
 * A problem as a case file describes it. Each {@code where} is the place in that file, for
 * messages.
 *
 * @param regions the last that holds a zone's centre gives the zone its material and state
 * @param conditions by boundary tag, for every tag of the mesh; see also {@link #withSymmetry}
 */
public record Scenario(
    String name,
    String where,
    Viscosity viscosity,
    double[] acceleration,
    List<Region> regions,
    List<Blast> blasts,
    Map<Integer, Condition> conditions)
    implements Model {
  /** No face has this tag, so it can stand for the axis. */
  private static final int AXIS = 0;

  /**
   * A function of the initial position; on a boundary, of the present position and then the time.
   * Several threads may call it at once.
   */
  public record Field(String where, ToDoubleFunction<double[]> function) {
    public double at(double[] x) {
      return function.applyAsDouble(x);
    }
  }

  /** Chooses zones, by their unrefined zone and their centre. */
  @FunctionalInterface
  public interface Extent {
    /** Whether the zone is among them. Several threads may call it at once. */
    boolean holds(long baseZone, double[] centre);
  }

  /**
   * Zones of one material.
   *
   * @param heat the pressure, or else the specific internal energy
   */
  public record Region(
      String where,
      Extent extent,
      Material material,
      Field density,
      Field heat,
      boolean isPressure,
      List<Field> velocity) {}

  /** Energy that the gas gains at a point. */
  public record Blast(String where, double[] position, double energy) {}

  /** What holds on a part of the boundary. */
  public sealed interface Condition {}

  /**
   * A wall without friction; a piston if it moves.
   *
   * @param cornerAngle in radians: a sharper bend is an edge or a corner
   */
  public record Wall(double[] velocity, double cornerAngle) implements Condition {}

  /** The gas stands still. */
  public record Fixed() implements Condition {}

  /** A surface that moves with the gas, under a pressure from outside. */
  public record Surface(double pressure) implements Condition {}

  /** A wall without friction whose velocity varies in time or place. */
  public record Piston(List<Field> velocity, double cornerAngle) implements Condition {}

  /** A surface under a pressure that varies in time or place. */
  public record Load(Field pressure) implements Condition {}

  /**
   * Radius zero under a symmetry. A face that has this condition must lie there.
   *
   * @param complaint the refusal of a face that does not
   */
  public record Axis(Symmetry symmetry, String complaint) implements Condition {}

  /** The same case on a mesh that stands for a solid of revolution, or for itself. */
  public Scenario withSymmetry(Symmetry symmetry) {
    Map<Integer, Condition> all = new TreeMap<>(conditions);
    all.remove(AXIS);
    if (symmetry != Symmetry.PLANAR) {
      all.put(AXIS, new Axis(symmetry, ""));
    }
    return new Scenario(name, where, viscosity, acceleration, regions, blasts, all);
  }

  @Override
  public Symmetry symmetry() {
    return conditions.get(AXIS) instanceof Axis axis ? axis.symmetry() : Symmetry.PLANAR;
  }

  @Override
  public ZoneLaws laws() {
    return new ZoneLaws(
        regions.stream().map(region -> region.material().law()).distinct().toList());
  }

  @Override
  public double gravity(int component) {
    return acceleration[component];
  }

  /** The condition on a face. */
  public Condition on(BoundaryFace face) {
    return Objects.requireNonNull(conditions.get(face.tag()));
  }

  /** Whether any wall moves. */
  public boolean hasPiston() {
    return has(Piston.class)
        || conditions.values().stream()
            .anyMatch(each -> each instanceof Wall wall && SmallMatrices.norm(wall.velocity()) > 0);
  }

  /** Whether any part of the boundary has a condition of that kind. */
  public boolean has(Class<? extends Condition> kind) {
    return conditions.values().stream().anyMatch(kind::isInstance);
  }

  /** Whether any surface has a pressure outside. */
  public boolean hasPressure() {
    return has(Load.class)
        || conditions.values().stream()
            .anyMatch(condition -> condition instanceof Surface surface && surface.pressure() != 0);
  }
}
