package rankine.hydro.lagrange;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The kernels that Laghos marks for a profiler, under its names. */
public enum Region {
  VELOCITY_FORCE("SolveVelocity-ForcePA", "SolveVelocity-Force"),
  VELOCITY_SOLVE("SolveVelocity-CGVMass", "SolveVelocity-CG"),
  ENERGY_FORCE("SolveEnergy-ForcePA", "SolveEnergy-Force"),
  ENERGY_SOLVE("SolveEnergy-CGEMass", "SolveEnergy-MeInv"),
  UPDATE("QUpdate-UpdateQuadratureData", "LagrangianHydroOperator-UpdateQuadratureData");

  /** Hears of each region, on the thread that steps. */
  public interface Profiler {
    void begin(Region region);

    void end(Region region);
  }

  /** A profiler's library serves the whole process, so there is at most one. */
  private static final AtomicReference<@Nullable Profiler> PROFILER = new AtomicReference<>();

  private final String partial;
  private final String full;

  Region(String partial, String full) {
    this.partial = partial;
    this.full = full;
  }

  /** Sends all regions from now on to that profiler, or to none. */
  public static void profileWith(@Nullable Profiler profiler) {
    PROFILER.set(profiler);
  }

  static boolean isProfiled() {
    return PROFILER.get() != null;
  }

  public String label(boolean partialAssembly) {
    return partialAssembly ? partial : full;
  }

  void begin() {
    Profiler profiler = PROFILER.get();
    if (profiler != null) {
      profiler.begin(this);
    }
  }

  void end() {
    Profiler profiler = PROFILER.get();
    if (profiler != null) {
      profiler.end(this);
    }
  }
}
