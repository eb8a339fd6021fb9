package rankine.fem.assembly;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.Tally;
import rankine.device.kernel.ZoneKernels;
import rankine.linalg.Operator;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/** Zone kernels made into distributed operators: messages travel while the interior is swept. */
public final class PartialAssembly implements Assembly {
  private final ZoneKernels kernels;
  private final Halo halo;

  /** For {@link #weightedSquare}, and kept, as a device frees its arrays only when it closes. */
  private @Nullable DoubleArray sums;

  public PartialAssembly(ZoneKernels kernels, Halo halo) {
    this.kernels = kernels;
    this.halo = halo;
  }

  public ZoneKernels kernels() {
    return kernels;
  }

  public Halo halo() {
    return halo;
  }

  public Operator operator(ZoneKernels.Sweep sweep) {
    return operator(sweep, halo);
  }

  /** A sweep over all ranks. */
  public static Operator operator(ZoneKernels.Sweep sweep, Halo halo) {
    return (x, y, tally) -> {
      sweep.add(Restriction.Part.BORDER, x.local(), y.local(), tally);
      halo.startSum(y);
      sweep.add(Restriction.Part.INTERIOR, x.local(), y.local(), tally);
      halo.finishSum(y);
    };
  }

  @Override
  public double update(FieldValues values) {
    return kernels.update(values);
  }

  @Override
  public double queueUpdate(FieldValues values) {
    return kernels.queueUpdate(values);
  }

  @Override
  public double[] zoneRates(FieldValues values) {
    return kernels.zoneRates(values);
  }

  @Override
  public void force(Vector force, Vector velocity, @Nullable Vector work) {
    DeviceVector localWork = work == null ? null : work.local();
    kernels.force(Restriction.Part.BORDER, force.local(), velocity.local(), localWork);
    halo.startSum(force);
    kernels.force(Restriction.Part.INTERIOR, force.local(), velocity.local(), localWork);
    halo.finishSum(force);
  }

  @Override
  public void work(Vector velocity, Vector work) {
    for (Restriction.Part part : Restriction.Part.values()) {
      kernels.force(part, null, velocity.local(), work.local());
    }
  }

  @Override
  public LocalMass localMass(DoubleArray weights, DoubleArray inverseDiagonal) {
    return new LocalMass() {
      @Override
      public void prepare() {
        // The kernel reads the weights in each solve.
      }

      @Override
      public void solve(Vector b, double tolerance) {
        kernels.solveLocal(weights, inverseDiagonal, tolerance, b.local());
      }
    };
  }

  @Override
  public double reportedNormSquared(Vector field) {
    return kernels.reportedNormSquared(field.local());
  }

  /** It leaves the mass matrix times x in the scratch, but for the components that are held. */
  @Override
  public double weightedSquare(DoubleArray weights, Vector x, Vector scratch) {
    int components = x.layout().components();
    double[] scalars = new double[2 * components];
    Arrays.fill(scalars, 0, components, 1);
    if (sums == null) {
      sums = x.layout().machine().device().doubles(scalars.length);
    }
    sums.write(0, scalars, scalars.length);
    Tally tally = new Tally(sums, 0, components);
    scratch.zero();
    operator(kernels.mass(weights)).apply(x, scratch, tally);
    tally.scalars().read(0, scalars, scalars.length);
    return Arrays.stream(scalars, components, scalars.length).sum();
  }

  @Override
  public void close() {
    halo.close();
  }
}
