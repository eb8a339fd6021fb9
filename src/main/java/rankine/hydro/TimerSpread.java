package rankine.hydro;

import rankine.comm.Communicator;
import rankine.hydro.lagrange.Counters;

/**
 * How the timers of {@link FiguresOfMerit} differ among the ranks. A timer includes the wait for
 * other ranks, so uneven work shows best in {@code update}, which has no messages.
 *
 * @param major the velocity solve, the forces and the update together
 */
public record TimerSpread(
    OverRanks velocitySolve,
    OverRanks energySolve,
    OverRanks forces,
    OverRanks update,
    OverRanks major) {

  static TimerSpread gather(Communicator comm, Counters counters) {
    double solve = counters.seconds(Counters.Phase.VELOCITY_SOLVE);
    double force = counters.seconds(Counters.Phase.FORCES);
    double point = counters.seconds(Counters.Phase.UPDATE);
    return new TimerSpread(
        OverRanks.of(comm, solve),
        OverRanks.of(comm, counters.seconds(Counters.Phase.ENERGY_SOLVE)),
        OverRanks.of(comm, force),
        OverRanks.of(comm, point),
        OverRanks.of(comm, solve + force + point));
  }
}
