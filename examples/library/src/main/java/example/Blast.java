package example;

import rankine.hydro.Simulation;
import rankine.physics.Sedov;

/** The run of {@code rankine -p 1 -dim 2 -rs 3 -tf 0.8}. */
public final class Blast {
  private Blast() {}

  public static void main(String[] arguments) {
    try (Simulation sedov =
        Simulation.builder(new Sedov(1)).box(2, 2).refine(3).finalTime(0.8).build()) {
      sedov.run();
      System.out.printf("|e| = %.10e%n", sedov.energyNorm());
    }
  }
}
