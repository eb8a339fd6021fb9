package rankine.device.kernel;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/**
 * Matrix-free operators on tensor-product zones. R is the restriction, B and G give the continuous
 * basis's values and gradients at the points, and E the discontinuous basis's values. Arrays of
 * zone data are batched. Nothing is ever added to a component that is held at zero.
 */
public interface ZoneKernels {
  /** A squared norm so near underflow that {@link #solveLocal} takes it for zero. */
  double NEGLIGIBLE_NORM = 1e-280;

  /** Adds the contributions of one part of the zones to y, which has a component for each axis. */
  @FunctionalInterface
  interface Sweep {
    void add(Restriction.Part part, DeviceVector x, DeviceVector y, Tally tally);

    /** The same operator with hooks on its rows, if this device has it in that form. */
    default Optional<HookedSweep> hooked(RowHooks hooks, HookedSweep.Rows rows) {
      return Optional.empty();
    }

    /** Its solver to a relative tolerance or a limit of iterations, if this device has one. */
    default Optional<ResidentSolver> solver(HookedSweep.Rows rows, double tolerance, int limit) {
      return Optional.empty();
    }
  }

  /** y += Rᵀ Bᵀ W B R x, with a weight for each point. */
  Sweep mass(DoubleArray weights);

  /** y += Rᵀ S (K ⊗ K ⊗ K) S R x, for the program's operator of that number and these S. */
  Sweep kronecker(int number, DoubleArray scales);

  /**
   * Evaluates the point function, keeps its flux and its outputs, and returns this rank's largest
   * rate.
   */
  double update(FieldValues values);

  /**
   * As {@link #update}, but a GPU may return 0 at once, and count the rate in the next update's.
   */
  default double queueUpdate(FieldValues values) {
    return update(values);
  }

  /** Like {@link #update}, but returns each zone's largest rate. For diagnosis. */
  double[] zoneRates(FieldValues values);

  /**
   * Applies the flux D of the last update in both directions, in one pass over it: force -= Rᵀ Gᵀ
   * D, and work = Eᵀ (D : G R velocity + source). A force H on the basis's values adds Bᵀ H to Gᵀ
   * D, and H · B R velocity to the work. A null result is not computed.
   */
  void force(
      Restriction.Part part,
      @Nullable DeviceVector force,
      DeviceVector velocity,
      @Nullable DeviceVector work);

  /**
   * Overwrites b with the solution of Eᵀ W E x = b. Each zone runs its own conjugate gradients,
   * preconditioned by the diagonal, to the relative tolerance.
   */
  void solveLocal(
      DoubleArray weights, DoubleArray inverseDiagonal, double tolerance, DeviceVector b);

  /** The sum of the squares of this rank's coefficients of a local field, in the reported basis. */
  double reportedNormSquared(DeviceVector field);

  /**
   * The iterations after which {@link #solveLocal} gives up: far more than exact arithmetic needs.
   */
  static int localIterationLimit(ZoneShape shape) {
    return 20 + 4 * shape.l2Dofs();
  }
}
