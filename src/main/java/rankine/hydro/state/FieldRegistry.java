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
  /** Begins the name of the {@link PointVariable}s' section in a checkpoint, before their names. */
  public static final String VARIABLE = "variable_";

  /** Where the point function finds them. */
  public final FieldValues supplied = new FieldValues();

  private final List<ZoneData> stored = new ArrayList<>();
  private final List<ShownField> shown = new ArrayList<>();

  /** The variables' values before and after a step; empty if the run has none. */
  private List<PointField> stepped = List.of();

  /** Gives the run's variables their arrays, and has them stepped, stored and shown. */
  public void add(List<PointVariable> variables, Spaces spaces, Device device) {
    if (variables.isEmpty()) {
      return;
    }
    int points = spaces.shape().points();
    PointField before = PointVariable.before(variables.size());
    stepped = List.of(before, PointVariable.after(variables.size()));
    int perZone = before.inZone(spaces.shape());
    for (PointField field : stepped) {
      supplied.put(field, device.doubles(spaces.batching().length(spaces.zoneCount(), perZone)));
    }
    List<String> names = variables.stream().map(PointVariable::name).toList();
    ZoneData data =
        new ZoneData(VARIABLE + String.join("+", names), () -> supplied.array(before), perZone);
    store(data);
    for (int k = 0; k < names.size(); k++) {
      String name = names.get(k);
      show(
          new ShownField(
              name, name.replace('_', ' '), data, k * points, spaces.element().fromPoints()));
    }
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
    if (!stepped.isEmpty()) {
      DoubleArray next = supplied.array(stepped.getLast());
      supplied
          .put(stepped.getLast(), supplied.array(stepped.getFirst()))
          .put(stepped.getFirst(), next);
    }
  }
}
