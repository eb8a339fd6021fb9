package rankine.hydro.contact;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.Clock;
import rankine.hydro.Scenario;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.Wall;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.threads.Background;
import rankine.support.threads.Team;

/**
 * Ends a run whose free surfaces have passed through each other, or sunk into a wall. A look is a
 * pass on the device. Only when a face has used up its leeway does the host search, which follows
 * the surfaces from the search before. It changes nothing in the run. The methods are collective.
 */
public final class SurfaceWatch {
  /** The steps from one look to the next. */
  private static final int INTERVAL = 25;

  private final Communicator comm;
  private final Spaces spaces;
  private final List<Wall> walls;
  private final Team team;
  private final boolean hasGpu;

  /** Null in a run without a free surface. */
  private final @Nullable SurfaceNodes nodes;

  /** The last look. Null if there is nothing to follow from. */
  private @Nullable Clock seenAt;

  /** The times of the last search's states. */
  private double[] times = {};

  /** The surfaces' mean velocity up to that search. A face's way is measured against it. */
  private double[] velocity;

  /** Whether the last look made a search. */
  private boolean isSearched;

  /** That search, until the ranks have compared it. */
  private @Nullable Background<SurfaceSearch.Findings> pending;

  private long searches;
  private Optional<String> fault = Optional.empty();

  /** The first position is only read. The first search goes on beside the rest of the set-up. */
  public SurfaceWatch(Spaces spaces, Scenario scenario, Vector first) {
    this.spaces = spaces;
    comm = first.layout().machine().comm();
    walls = scenario.walls();
    team = first.layout().machine().team();
    hasGpu = first.layout().machine().device().isAsynchronous();
    velocity = new double[spaces.dimension()];
    nodes =
        scenario.conditions().stream().anyMatch(BoundaryCondition::isSurface)
            ? new SurfaceNodes(spaces, scenario, first)
            : null;
    look(first, new Clock(0, 0, 0, 0));
  }

  /** Whether a look has found a fault. Not collective. */
  public boolean hasFailed() {
    return fault.isPresent();
  }

  /** How often the host has searched. Not collective. */
  long searches() {
    return searches;
  }

  /** Starts anew, after the nodes have been put elsewhere. */
  public void forget() {
    seenAt = null;
    pending = null;
    fault = Optional.empty();
  }

  /**
   * Comes before each attempt, and after the last.
   *
   * @throws RunFailedException with the place and the time of a crossing
   */
  public void demandApart(Vector position, Clock clock, boolean isLast) {
    if (isLast) {
      var _ = areApart(position, clock);
    } else if (seenAt == null || clock.step() >= seenAt.step() + INTERVAL) {
      look(position, clock);
    }
    if (fault.isPresent()) {
      throw new RunFailedException(fault.get());
    }
  }

  /** Looks now. A fault that it finds ends the run before its next attempt. */
  public boolean areApart(Vector position, Clock clock) {
    if (seenAt == null || clock.step() != seenAt.step()) {
      look(position, clock);
    }
    judge();
    return fault.isEmpty();
  }

  private void look(Vector position, Clock clock) {
    judge();
    SurfaceNodes own = nodes;
    if (own == null || fault.isPresent()) {
      return;
    }
    Clock before = seenAt;
    seenAt = clock;
    own.take(position);
    if (before == null) {
      search(own, clock.time());
      return;
    }
    double since = times[times.length - 1];
    double[] drift = SmallMatrices.scaled(clock.time() - since, velocity);
    if (comm.max(own.haveStrayed(drift) ? 1 : 0) == 0) {
      isSearched = false;
    } else if (isSearched) {
      search(own, since, clock.time());
    } else {
      search(own, since, before.time(), clock.time());
    }
  }

  /** A GPU makes many steps in the time of a search, so there it goes on beside them. */
  private void search(SurfaceNodes own, double... at) {
    searches++;
    isSearched = true;
    times = at;
    List<SweptFace> faces = own.sweep(at.length);
    SurfaceSearch search =
        new SurfaceSearch(comm, spaces.periods(), faces, spaces.dimension(), at.length);
    int last = at.length - 1;
    double[] way = SmallMatrices.plus(search.centres[last], -1, search.centres[0]);
    velocity = SmallMatrices.scaled(at[last] > at[0] ? 1 / (at[last] - at[0]) : 0, way);
    fault = sinking(faces, own.deepest, at[last]);
    boolean waits = (!hasGpu && last > 0) || fault.isPresent();
    // The set-up keeps the cores busy beside the first search.
    int threads = last == 0 ? 1 : search.threads(team.size());
    pending =
        new Background<>(
            "rankine-surfaces", () -> waits ? search.run(team) : runAside(search, threads));
    if (waits) {
      judge();
    }
  }

  /** The machine's own team may be called on meanwhile. */
  private static SurfaceSearch.Findings runAside(SurfaceSearch search, int threads) {
    try (Team aside = new Team(threads)) {
      return search.run(aside);
    }
  }

  private void judge() {
    if (pending != null && nodes != null) {
      SurfaceSearch.Findings findings = pending.get();
      pending = null;
      nodes.allow(findings.leeways());
      fault = crossing(findings.first()).or(() -> fault);
    }
  }

  private Optional<String> crossing(SweptFace.Crossing first) {
    double moment = -comm.max(-first.moment());
    if (Double.isInfinite(moment)) {
      return Optional.empty();
    }
    int state = Math.min((int) moment, times.length - 2);
    return comm.firstMessage(
        moment < first.moment()
            ? ""
            : Text.format(
                "free surfaces pass through each other at %s, from about t = %.3g on. Rankine has no contact between them. Give an earlier -tf, join the parts in one mesh, or put a [[wall]] where they meet.",
                SmallMatrices.text(first.place()),
                times[state] + (moment - state) * (times[state + 1] - times[state])));
  }

  /** A wall's stiffness follows the first state, which a much faster flow may outgrow. */
  private Optional<String> sinking(List<SweptFace> faces, double deepest, double time) {
    if (walls.isEmpty()) {
      return Optional.empty();
    }
    return comm.firstMessage(
        walls.stream()
            .flatMap(
                wall ->
                    faces.stream()
                        .flatMap(SweptFace::nodes)
                        .filter(place -> wall.depth(place) > deepest)
                        .map(
                            place ->
                                Text.format(
                                    "%s: at t = %.3g the material has sunk %.3g into this wall, at %s. It strikes far faster than anything moved at t = 0. Start the run nearer to the impact, or use a slip boundary.",
                                    wall.where(),
                                    time,
                                    wall.depth(place),
                                    SmallMatrices.text(place))))
            .findFirst()
            .orElse(""));
  }
}
