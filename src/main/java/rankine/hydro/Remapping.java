package rankine.hydro;

import java.util.Locale;

/**
 * Whether and how often the nodes move to a better mesh, which the state then follows.
 *
 * @param every the accepted steps from one remap to the next
 */
public record Remapping(Target target, int every) {
  /** The usual number of steps between remaps. */
  public static final int USUAL_PERIOD = 10;

  /** A Lagrangian run. */
  public static final Remapping OFF = new Remapping(Target.OFF, USUAL_PERIOD);

  /** Where the nodes go. */
  public enum Target {
    /** Nowhere. */
    OFF,
    /** To a smoother displacement from the first mesh, so that the mesh still follows the flow. */
    SMOOTH,
    /** Back to the first mesh, which makes the run Eulerian. */
    INITIAL;

    /** Its name after --remap, and in a case. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** The target with that {@link #word}. */
    public static Target named(String word) {
      return valueOf(word.toUpperCase(Locale.ROOT));
    }
  }

  /** Refuses a period below 1. */
  public Remapping {
    SettingsCheck.within("the steps between remaps (--remap-every)", every, 1, Integer.MAX_VALUE);
  }

  public boolean isOn() {
    return target != Target.OFF;
  }
}
