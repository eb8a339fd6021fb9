package rankine.hydro.internal.remap;

import java.util.BitSet;
import java.util.Optional;
import rankine.device.WallKernels;
import rankine.device.ZoneShape;
import rankine.fem.PartialAssembly;
import rankine.hydro.State;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;
import rankine.physics.Symmetry;

/** Moves the nodes to a better mesh, and the state with them. All methods are collective. */
public final class Remap implements AutoCloseable {
  /** Where the nodes go. */
  public enum Target {
    INITIAL,
    SMOOTH
  }

  /** The boundary, beside the components that the spaces hold. */
  public record Walls(Optional<WallKernels> projectors, BitSet pinned) {
    public static Walls alongAxes() {
      return new Walls(Optional.empty(), new BitSet());
    }
  }

  /** What a remap did. */
  public record Outcome(int substeps, int halvings, int iterations, double unconverged) {
    public boolean skipped() {
      return substeps == 0;
    }
  }

  public Remap(
      Mixture mixture,
      PartialAssembly assembly,
      Symmetry symmetry,
      Target target,
      Walls walls,
      ConjugateGradient.Stop stop) {}

  public static double bytes(
      ZoneShape shape, int materials, double zones, double rows, boolean gpu) {
    throw new UnsupportedOperationException();
  }

  public void start(State state, int[] materials) {
    throw new UnsupportedOperationException();
  }

  public void derive() {
    throw new UnsupportedOperationException();
  }

  public Outcome apply(State state) {
    throw new UnsupportedOperationException();
  }

  public Outcome moveTo(State state, Vector target) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
