package rankine.hydro.state;

import java.util.ArrayList;
import java.util.List;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.PointField;
import rankine.device.kernel.StateFields;
import rankine.fem.space.Spaces;
import rankine.physics.PointVariable;

/**
 * What a run's zones carry beside the {@link State}. A field registers here once, and the steps,
 * checkpoints, field files, pictures and probes follow.
 */
public final class FieldRegistry {
  /** Begins the name of a {@link PointVariable}'s section in a checkpoint. */
  public static final String VARIABLE = "variable_";

  /** Where the point function finds them. */
  public final FieldValues supplied = new FieldValues();

  private final List<ZoneData> stored = new ArrayList<>();
  private final List<ShownField> shown = new ArrayList<>();
  private final List<PointVariable> variables = new ArrayList<>();

  /** Gives a variable its arrays, and has it stepped, stored and shown. */
  public void add(PointVariable variable, Spaces spaces, Device device) {
    int points = spaces.shape().points();
    for (PointField field : List.of(variable.before(), variable.after())) {
      supplied.put(field, device.doubles(spaces.batching().length(spaces.zoneCount(), points)));
    }
    ZoneData data =
        new ZoneData(VARIABLE + variable.name(), () -> supplied.array(variable.before()), points);
    variables.add(variable);
    store(data);
    show(
        new ShownField(
            variable.name(),
            variable.name().replace('_', ' '),
            data,
            0,
            spaces.element().fromPoints()));
  }

  /** Has checkpoints keep it. */
  public void store(ZoneData data) {
    if (data.perZone() > 0) {
      stored.add(data);
    }
  }

  public void show(ShownField field) {
    shown.add(field);
  }

  public List<ZoneData> stored() {
    return List.copyOf(stored);
  }

  public List<ShownField> shown() {
    return List.copyOf(shown);
  }

  /**
   * Tells the next updates their state's time, and how far that lies beyond the last accepted one.
   */
  public void setClock(double time, double elapsed) {
    supplied.put(StateFields.CLOCK, time, elapsed);
  }

  /** Keeps what the last update has given the variables. */
  public void accept() {
    for (PointVariable variable : variables) {
      DoubleArray next = supplied.array(variable.after());
      supplied
          .put(variable.after(), supplied.array(variable.before()))
          .put(variable.before(), next);
    }
  }
}
