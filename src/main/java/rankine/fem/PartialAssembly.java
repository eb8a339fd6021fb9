package rankine.fem;

import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.Restriction;
import rankine.device.ZoneKernels;
import rankine.linalg.Halo;
import rankine.linalg.Operator;
import rankine.linalg.Vector;

/** Zone kernels made into distributed operators: messages travel while the interior is swept. */
public record PartialAssembly(ZoneKernels kernels, Halo halo) {
  public Operator operator(ZoneKernels.Sweep sweep) {
    return (x, y, tally) -> {
      sweep.add(Restriction.Part.BORDER, x.local(), y.local(), tally);
      halo.startSum(y);
      sweep.add(Restriction.Part.INTERIOR, x.local(), y.local(), tally);
      halo.finishSum(y);
    };
  }

  /**
   * force -= F 1, for a force that is zero on entry; and work = Fᵀ velocity + source, if wanted.
   */
  public void force(Vector force, Vector velocity, @Nullable Vector work) {
    DeviceVector localWork = work == null ? null : work.local();
    kernels.force(Restriction.Part.BORDER, force.local(), velocity.local(), localWork);
    halo.startSum(force);
    kernels.force(Restriction.Part.INTERIOR, force.local(), velocity.local(), localWork);
    halo.finishSum(force);
  }

  /** work = Fᵀ velocity + source. */
  public void work(Vector velocity, Vector work) {
    for (Restriction.Part part : Restriction.Part.values()) {
      kernels.force(part, null, velocity.local(), work.local());
    }
  }
}
