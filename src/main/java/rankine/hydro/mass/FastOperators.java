package rankine.hydro.mass;

import java.util.List;
import rankine.device.DoubleArray;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.ReferenceMass;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;

/** The operators of the fast solver, both of the form S (K ⊗ K ⊗ K) S in each zone. */
public record FastOperators(
    Machine machine, Spaces spaces, MassWeights masses, ZoneKernels kernels) {
  private static final int PRECONDITIONER = 0;
  private static final int MASS = 1;

  /** The numbers that go to the device at a time, which spares the host a whole copy. */
  private static final int STRETCH = 1 << 18;

  /**
   * Finds the numbers from {@code from} up to {@code to}, in a stretch that begins at the first.
   */
  @FunctionalInterface
  interface Filler {
    void fill(double[] stretch, int first, int from, int to);
  }

  public static List<FieldProgram.Kronecker> kroneckers(ZoneShape shape) {
    return List.of(
        new FieldProgram.Kronecker(ReferenceMass.inverse(shape), true),
        new FieldProgram.Kronecker(ReferenceMass.of(shape), false));
  }

  /** Σ Rᵀ S M̂⁻¹ S R, with M̂ the reference mass matrix and S = √(diag M_zone diag M̂) / diag M. */
  ZoneKernels.Sweep preconditioner(double[] diagonal) {
    double[] reference = ReferenceMass.diagonal(spaces.shape());
    int[] rows = spaces.restriction().nodeRows();
    int lanes = spaces.batching().lanes();
    DoubleArray scales = machine.device().doubles(rows.length);
    fill(
        scales,
        0,
        rows.length,
        (stretch, first, from, to) -> {
          for (int at = from; at < to; at++) {
            stretch[at - first] =
                Math.sqrt(masses.zoneDiagonals()[at] * reference[at / lanes % reference.length])
                    / diagonal[rows[at]];
          }
        });
    return kernels.kronecker(PRECONDITIONER, scales);
  }

  /** Writes so many numbers into an array from that place on. The threads share each stretch. */
  void fill(DoubleArray array, long place, int length, Filler filler) {
    double[] stretch = new double[Math.min(length, STRETCH)];
    for (int start = 0, count; start < length; start += count) {
      count = Math.min(stretch.length, length - start);
      int first = start;
      machine
          .team()
          .forRanges(count, (_, from, to) -> filler.fill(stretch, first, first + from, first + to));
      array.write(place + start, stretch, count);
    }
  }

  /** Whether ρ0 det J0 is constant in every zone, as far as a solve can tell. Collective. */
  boolean isEven(double tolerance) {
    double allowed = Math.max(tolerance / 100, 1e-13);
    boolean even = true;
    for (int zone = 0; zone < spaces.zoneCount(); zone++) {
      double least = masses.leastDensities()[zone];
      even &= masses.greatestDensities()[zone] - least <= allowed * least;
    }
    return machine.comm().max(even ? 0 : 1) == 0;
  }

  /** The mass matrix of such zones, which needs no quadrature. */
  ZoneKernels.Sweep mass() {
    double[] scales = new double[(int) spaces.batching().length(spaces.zoneCount(), 1)];
    for (int zone = 0; zone < spaces.zoneCount(); zone++) {
      scales[zone] =
          Math.sqrt((masses.leastDensities()[zone] + masses.greatestDensities()[zone]) / 2);
    }
    return kernels.kronecker(MASS, machine.device().doubles(scales));
  }
}
