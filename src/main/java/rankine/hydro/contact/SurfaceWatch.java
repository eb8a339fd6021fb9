package rankine.hydro.contact;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.space.BoundaryFace;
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

/**
 * Ends a run whose free surfaces have passed through each other, or sunk into a wall. It follows
 * them from one look to the next, so it misses no crossing in between, and it changes nothing in
 * the run. The methods are collective.
 */
public final class SurfaceWatch {
  /** The steps from one look to the next. */
  private static final int INTERVAL = 25;

  /** A wall has failed if a surface lies this many times the largest first zone inside it. */
  private static final double SUNK = 4;

  private final Communicator comm;
  private final List<Wall> walls;
  private final boolean hasGpu;

  /** Null in a run without a free surface. */
  private final @Nullable SurfaceNodes nodes;

  private final long[][] corners;
  private final int[][] facets;
  private final double deepest;

  /** The last look. Null if there is nothing to follow from. */
  private @Nullable Supplier<Look> latest;

  /** Whether the ranks have compared it. */
  private boolean isJudged;

  private Clock seenAt = new Clock(0, 0, 0, 0);
  private double timeBefore;
  private Optional<String> fault = Optional.empty();

  /**
   * What a rank finds by itself.
   *
   * @param positions of the {@link SurfaceNodes}, by component
   * @param boxes by face
   * @param order of the faces in a tree
   * @param sweep none at the first look, or without a face
   * @param first the earliest crossing among its faces
   */
  private record Look(
      double[][] positions,
      double[] boxes,
      int[] order,
      Optional<Sweep> sweep,
      SweptFace.Crossing first) {}

  /** The faces from one look to the next. They are made on demand, as few come near another. */
  private record Sweep(FaceTree tree, IntFunction<SweptFace> faces) {}

  /** The first position is only read. */
  public SurfaceWatch(Spaces spaces, Scenario scenario, Vector first) {
    comm = first.layout().machine().comm();
    walls = scenario.walls();
    hasGpu = first.layout().machine().device().isAsynchronous();
    nodes =
        scenario.conditions().stream().anyMatch(BoundaryCondition::isSurface)
            ? new SurfaceNodes(spaces, scenario, first)
            : null;
    List<BoundaryFace> faces = nodes == null ? List.of() : nodes.faces;
    corners =
        new long[faces.size()]
            [spaces.isSimplicial() ? spaces.dimension() + 1 : 1 << spaces.dimension()];
    for (int face = 0; face < corners.length; face++) {
      spaces.mesh().nodeNumbers(spaces.globalZone(faces.get(face).zone()), 1, corners[face]);
    }
    facets = BoundaryFace.facets(spaces);
    deepest =
        nodes == null || walls.isEmpty()
            ? 0
            : SUNK * comm.max(nodes.largestZone(nodes.read(first)));
  }

  /** Whether a look has found a fault. Not collective. */
  public boolean hasFailed() {
    return fault.isPresent();
  }

  /** Starts anew, after the nodes have been put elsewhere. */
  public void forget() {
    latest = null;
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
    } else if (latest == null || clock.step() >= seenAt.step() + INTERVAL) {
      look(position, clock);
    }
    if (fault.isPresent()) {
      throw new RunFailedException(fault.get());
    }
  }

  /** Looks now. A fault that it finds ends the run before its next attempt. */
  public boolean areApart(Vector position, Clock clock) {
    if (latest == null || clock.step() != seenAt.step()) {
      look(position, clock);
    }
    judge();
    return fault.isEmpty();
  }

  /** A GPU makes many steps in the time of a search, so there it goes on beside them. */
  private void look(Vector position, Clock clock) {
    judge();
    SurfaceNodes own = nodes;
    if (own == null || fault.isPresent()) {
      return;
    }
    Look before = latest == null ? null : latest.get();
    double[] read = own.read(position);
    isJudged = latest == null;
    timeBefore = seenAt.time();
    seenAt = clock;
    if (hasGpu) {
      latest = new Background<>("rankine-surfaces", () -> search(own, before, read))::get;
    } else {
      Look found = search(own, before, read);
      latest = () -> found;
      judge();
    }
  }

  private Look search(SurfaceNodes own, @Nullable Look before, double[] read) {
    double[][] now = own.byComponent(read);
    double[] boxes = own.boxes(now);
    if (before == null || own.faces.isEmpty()) {
      return new Look(
          now, boxes, FaceTree.order(now.length, boxes), Optional.empty(), SweptFace.Crossing.NONE);
    }
    double[][] then = before.positions;
    Sweep sweep =
        new Sweep(
            new FaceTree(now.length, before.order, new double[][] {before.boxes, boxes}),
            face ->
                new SweptFace(
                    corners[face],
                    own.faces.get(face).outward(),
                    new double[][][] {own.points(then, face), own.points(now, face)}));
    Earliest first = new Earliest(SweptFace.Crossing.NONE);
    sweep.tree.pairs(
        (face, other) -> {
          if (!SweptFace.adjoin(corners[face], corners[other])) {
            SweptFace one = sweep.faces.apply(face);
            SweptFace two = sweep.faces.apply(other);
            one.enter(two, facets, first);
            two.enter(one, facets, first);
          }
        });
    return new Look(now, boxes, before.order, Optional.of(sweep), first.found);
  }

  private static final class Earliest implements Consumer<SweptFace.Crossing> {
    SweptFace.Crossing found;

    Earliest(SweptFace.Crossing known) {
      found = known;
    }

    @Override
    public void accept(SweptFace.Crossing crossing) {
      found = crossing.share() < found.share() ? crossing : found;
    }
  }

  private void judge() {
    if (latest != null && !isJudged) {
      isJudged = true;
      Look look = latest.get();
      fault = crossing(look).or(() -> sinking(look.positions, seenAt.time()));
    }
  }

  private Optional<String> crossing(Look look) {
    Earliest earliest = new Earliest(look.first);
    for (SweptFace theirs : ofOtherRanks(look.sweep)) {
      Sweep own = look.sweep.orElseThrow();
      own.tree.near(
          theirs.boxes(),
          face -> {
            if (!SweptFace.adjoin(theirs.corners(), corners[face])) {
              theirs.enter(own.faces.apply(face), facets, earliest);
            }
          });
    }
    SweptFace.Crossing first = earliest.found;
    double share = -comm.max(-first.share());
    if (share > 1) {
      return Optional.empty();
    }
    return comm.firstMessage(
        share < first.share()
            ? ""
            : Text.format(
                "free surfaces pass through each other at %s, from about t = %.3g on. Rankine has no contact between them. Give an earlier -tf, join the parts in one mesh, or put a [[wall]] where they meet.",
                SmallMatrices.text(first.place()),
                timeBefore + share * (seenAt.time() - timeBefore)));
  }

  /** Their faces that may meet this rank's. */
  private List<SweptFace> ofOtherRanks(Optional<Sweep> sweep) {
    long[][] packed =
        comm.allGather(
            sweep.stream()
                .flatMapToDouble(own -> Arrays.stream(SmallMatrices.flat(own.tree.bounds())))
                .mapToLong(Double::doubleToRawLongBits)
                .toArray());
    if (sweep.isEmpty()) {
      return List.of();
    }
    Sweep own = sweep.get();
    int[] neighbours =
        IntStream.range(0, packed.length)
            .filter(
                rank ->
                    rank != comm.rank()
                        && packed[rank].length > 0
                        && own.tree.mayMeet(boxes(packed[rank])))
            .toArray();
    long[][] outgoing = new long[neighbours.length][];
    for (int k = 0; k < outgoing.length; k++) {
      LongStream.Builder words = LongStream.builder();
      own.tree.near(
          boxes(packed[neighbours[k]]),
          face -> own.faces.apply(face).packed().forEachOrdered(words));
      outgoing[k] = words.build().toArray();
    }
    SweptFace shape = own.faces.apply(0);
    List<SweptFace> theirs = new ArrayList<>();
    for (long[] message : comm.exchange(neighbours, outgoing)) {
      for (LongBuffer words = LongBuffer.wrap(message); words.hasRemaining(); ) {
        theirs.add(shape.another(words));
      }
    }
    return theirs;
  }

  private static double[][] boxes(long[] words) {
    double[] numbers = Arrays.stream(words).mapToDouble(Double::longBitsToDouble).toArray();
    return new double[][] {
      Arrays.copyOf(numbers, words.length / 2),
      Arrays.copyOfRange(numbers, words.length / 2, words.length)
    };
  }

  /** A wall's stiffness follows the first state, which a much faster flow may outgrow. */
  private Optional<String> sinking(double[][] now, double time) {
    SurfaceNodes own = nodes;
    if (own == null || walls.isEmpty()) {
      return Optional.empty();
    }
    return comm.firstMessage(
        walls.stream()
            .flatMap(
                wall ->
                    IntStream.range(0, corners.length)
                        .mapToObj(face -> own.points(now, face))
                        .flatMap(Arrays::stream)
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
