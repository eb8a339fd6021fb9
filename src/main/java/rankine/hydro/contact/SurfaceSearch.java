package rankine.hydro.contact;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import rankine.comm.Communicator;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Bounds;
import rankine.mesh.Periods;
import rankine.mesh.partition.BoxDirectory;
import rankine.support.threads.Team;

/**
 * The host's search among the free faces of all ranks, and their periodic images. It finds the
 * first crossing between some states, and how far each face can go from the last one without
 * meeting another.
 */
final class SurfaceSearch {
  /** No face gets more leeway than this share of the widest rank's surface, so few ranks talk. */
  private static final double MOST_LEEWAY = 0.125;

  /** The faces that are worth a thread. */
  private static final int GRAIN = 32;

  /** By state, the mean of all ranks' faces. */
  final double[][] centres;

  private final Communicator comm;
  private final Periods periods;
  private final List<SweptFace> own;
  private final List<SweptFace> all;
  private final double mostLeeway;

  /**
   * What a rank finds.
   *
   * @param first the earliest entry of one of its probes
   * @param leeways by face: at most half its distance from any that it {@link SweptFace#faces}
   */
  record Findings(SweptFace.Crossing first, double[] leeways) {}

  /** Fetches the faces near this rank's own. Collective. */
  SurfaceSearch(
      Communicator comm, Periods periods, List<SweptFace> own, int dimension, int states) {
    this.comm = comm;
    this.periods = periods;
    this.own = own;
    double count = Math.max(1, comm.sum(own.size()));
    centres = new double[states][dimension];
    for (int state = 0; state < states; state++) {
      for (SweptFace face : own) {
        centres[state] = SmallMatrices.plus(centres[state], 1 / count, face.middle(state));
      }
      comm.allReduce(centres[state], dimension, Communicator.Reduction.SUM);
    }
    Optional<SweptBox> box = own.isEmpty() ? Optional.empty() : Optional.of(SweptBox.around(own));
    double widest = 0;
    for (int c = 0; box.isPresent() && c < dimension; c++) {
      widest = Math.max(widest, box.get().width((states - 1) * dimension + c));
    }
    mostLeeway = MOST_LEEWAY * comm.max(widest);
    all = new ArrayList<>(own);
    int[] partners = partners(box.map(each -> each.hull(centres, mostLeeway)));
    box.ifPresent(each -> fetch(partners, each));
  }

  /** The ranks whose hulls, or their images, meet this one's. Hulls move with the centre. */
  private int[] partners(Optional<Bounds> hull) {
    Bounds whole = hull.orElse(Bounds.empty(centres[0].length)).overRanks(comm);
    List<Bounds> images =
        hull.stream()
            .flatMap(box -> periods.between(box, whole).stream().map(box::shifted))
            .toList();
    return BoxDirectory.partners(comm, hull.stream().toList(), images);
  }

  private void fetch(int[] partners, SweptBox box) {
    double[][] boxes = comm.exchange(partners, _ -> box.all().corners());
    long[][] outgoing = new long[partners.length][];
    for (int k = 0; k < partners.length; k++) {
      SweptBox theirs = new SweptBox(box.dimension(), box.states(), Bounds.ofCorners(boxes[k]));
      boolean isOwn = partners[k] == comm.rank();
      outgoing[k] =
          periods.between(box.hull(centres, mostLeeway), theirs.hull(centres, mostLeeway)).stream()
              .filter(shift -> !isOwn || SmallMatrices.norm(shift) > 0)
              .flatMapToLong(shift -> packed(shift, theirs))
              .toArray();
    }
    for (long[] message : comm.exchange(partners, outgoing)) {
      for (LongBuffer words = LongBuffer.wrap(message); words.hasRemaining(); ) {
        all.add(own.getFirst().another(words));
      }
    }
  }

  /** The images under one translation that a rank with that box needs. */
  private LongStream packed(double[] shift, SweptBox theirs) {
    SweptBox source = theirs.shifted(SmallMatrices.scaled(-1, shift));
    return own.stream()
        .filter(face -> face.box.reaches(source, 2 * mostLeeway))
        .flatMapToLong(face -> face.packed(shift));
  }

  /** The threads that pay, of so many. */
  int threads(int most) {
    return Math.clamp(own.size() / GRAIN, 1, most);
  }

  /** Not collective, and any thread may call it. */
  Findings run(Team team) {
    double[] leeways = new double[own.size()];
    if (own.isEmpty()) {
      return new Findings(SweptFace.Crossing.NONE, leeways);
    }
    FaceTree tree = new FaceTree(all);
    SweptFace.Crossing[] entries = new SweptFace.Crossing[leeways.length];
    team.forRanges(
        leeways.length,
        threads(team.size()),
        (_, from, to) -> {
          for (int k = from; k < to; k++) {
            entries[k] = firstEntry(own.get(k), tree);
            leeways[k] = leeway(own.get(k), tree);
          }
        });
    return new Findings(
        Arrays.stream(entries).reduce(SweptFace.Crossing.NONE, SurfaceSearch::earlier), leeways);
  }

  private static SweptFace.Crossing earlier(SweptFace.Crossing one, SweptFace.Crossing other) {
    return other.moment() < one.moment() ? other : one;
  }

  private SweptFace.Crossing firstEntry(SweptFace face, FaceTree tree) {
    SweptFace.Crossing[] first = {SweptFace.Crossing.NONE};
    Consumer<SweptFace.Crossing> keep = found -> first[0] = earlier(first[0], found);
    for (int state = 0; state < centres.length - 1; state++) {
      int from = state;
      tree.search(box -> face.box.mayMeet(box, from), other -> face.enter(other, from, keep));
    }
    return first[0];
  }

  /** Taking a third of a distance, where a half would do, spares a visit to all that are as far. */
  private double leeway(SweptFace face, FaceTree tree) {
    double[] leeway = {mostLeeway};
    tree.search(
        box -> face.box.distance(box) < 2 * leeway[0] && face.box.mayFace(box),
        other -> leeway[0] = face.faces(other) ? face.box.distance(other.box) / 3 : leeway[0]);
    return leeway[0];
  }
}
