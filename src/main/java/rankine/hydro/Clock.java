package rankine.hydro;

/**
 * How far a run has come.
 *
 * @param step the accepted steps
 * @param attempts the steps tried, rejected ones included
 * @param dt the step to try next
 */
public record Clock(long step, long attempts, double time, double dt) {}
