package rankine.cli.solve;

import java.util.Map;
import java.util.Optional;
import rankine.cli.machine.MemoryUse;
import rankine.hydro.Clock;
import rankine.hydro.Errors;
import rankine.hydro.FiguresOfMerit;
import rankine.hydro.RemapFigures;
import rankine.hydro.Work;

/**
 * What a run found and what it cost.
 *
 * @param work for a case
 * @param velocityError for a steady problem
 * @param densityError under -err
 * @param exact by quantity, for a case with {@code [exact]}
 * @param remaps under --remap
 * @param slowedByCompiler whether the JIT compiler was watched, and took enough of some rank's time
 *     loop to show in the rates
 * @param setupSeconds from the start of the process, or of the run within one
 */
public record Result(
    Clock clock,
    double energyNorm,
    double initialEnergy,
    double finalEnergy,
    Optional<Work> work,
    Optional<Errors.Norms> velocityError,
    Optional<Errors.Norms> densityError,
    Map<String, Errors.Norms> exact,
    FiguresOfMerit figures,
    Optional<RemapFigures> remaps,
    boolean slowedByCompiler,
    MemoryUse peakMemory,
    double setupSeconds,
    double loopSeconds) {

  /** The change of energy that no counted work explains. */
  public double energyDifference() {
    return Math.abs(finalEnergy - initialEnergy - work.orElse(Work.NONE).total());
  }
}
