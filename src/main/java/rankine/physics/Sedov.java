package rankine.physics;

/** A point blast in cold gas at rest. */
public record Sedov(double blastEnergy) implements Problem {
  public static final double GAMMA = 1.4;

  @Override
  public String name() {
    return "Sedov blast";
  }

  @Override
  public double gamma(double[] x) {
    return GAMMA;
  }

  @Override
  public double density(double[] x) {
    return 1;
  }

  @Override
  public double pressure(double[] x) {
    return 0;
  }

  @Override
  public boolean existsIn(int dimension) {
    return true;
  }
}
