package rankine.cli.solve;

import java.util.Optional;
import rankine.cli.machine.MemoryUse;
import rankine.hydro.Clock;
import rankine.hydro.Errors;
import rankine.hydro.FiguresOfMerit;
import rankine.hydro.Work;

/**
 * What a run found and what it cost.
 *
 * @param work for a case
 * @param velocityError for a steady problem
 * @param densityError under -err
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
    FiguresOfMerit figures,
    MemoryUse peakMemory,
    double setupSeconds,
    double loopSeconds) {
  /** The change of energy that no counted work explains. */
  double energyDifference() {
    return Math.abs(finalEnergy - initialEnergy - work.orElse(Work.NONE).total());
  }
}
