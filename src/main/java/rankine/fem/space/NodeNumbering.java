package rankine.fem.space;

import java.util.Arrays;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;
import rankine.comm.Communicator;
import rankine.device.Batching;
import rankine.fem.basis.Element;
import rankine.linalg.exchange.SharedRows;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Ints;
import rankine.support.threads.Team;

/**
 * Gives a rank's nodes their rows, in the order in which kernels first touch them, the owned ones
 * first. A shared node belongs to its lowest rank. A node on a periodic seam has a row for each of
 * its images, of which only the first can be owned.
 */
final class NodeNumbering {
  /** The row of each zone's node, batched. */
  final int[] nodeRows;

  /** For each row, its first place in {@link #nodeRows}. */
  final int[] firstPlaces;

  final int owned;
  final SharedRows shared;

  NodeNumbering(
      RefinedMesh mesh,
      long[] zones,
      int degree,
      Element element,
      Batching batching,
      Border border,
      Communicator comm,
      Team team) {
    int nodes = element.nodePoints().length;
    nodeRows = new int[Math.toIntExact(batching.length(zones.length, nodes))];
    NodeTable known = new Zones(mesh, zones, degree, element, batching).identify(nodeRows, team);
    int count = 0;
    for (int place = 0; place < nodeRows.length; place++) {
      count += nodeRows[place] == place ? 1 : 0;
    }
    // By a node's name: one more than its row, or 0 until it has one.
    int[] rows = new int[nodeRows.length];
    long[][] seamNodes = border.seamNodes();
    long[] foreign =
        LongStream.concat(
                Arrays.stream(border.sharers().keys().toArray())
                    .filter(number -> border.sharers().get(number)[0] != comm.rank())
                    .sorted()
                    .map(border::firstImage),
                Arrays.stream(seamNodes).flatMapToLong(images -> Arrays.stream(images).skip(1)))
            .toArray();
    owned = count - foreign.length;
    for (int i = 0; i < foreign.length; i++) {
      rows[known.nameOf(foreign[i])] = owned + i + 1;
    }
    int next = batching.runLength() > 1 ? numberWholeVectors(rows, batching.lanes()) : 0;
    firstPlaces = new int[count];
    Arrays.fill(firstPlaces, -1);
    for (int place = 0; place < nodeRows.length; place++) {
      int name = nodeRows[place];
      if (rows[name] == 0) {
        rows[name] = ++next;
      }
      int row = rows[name] - 1;
      nodeRows[place] = row;
      if (firstPlaces[row] < 0) {
        firstPlaces[row] = place;
      }
    }
    LongToIntFunction rowOf = number -> rows[known.nameOf(number)] - 1;
    shared =
        new SharedRows(
            comm,
            border.sharers(),
            number -> rowOf.applyAsInt(border.firstImage(number)),
            Arrays.stream(seamNodes)
                .map(images -> Arrays.stream(images).mapToInt(rowOf).toArray())
                .toArray(int[][]::new));
  }

  private record Zones(
      RefinedMesh mesh, long[] zones, int degree, Element element, Batching batching) {
    /** Gives each place the name of its node. Only those on the zones' surfaces need the table. */
    NodeTable identify(int[] names, Team team) {
      boolean[] onSurface = new boolean[element.nodePoints().length];
      Arrays.stream(element.faceNodes())
          .flatMapToInt(Arrays::stream)
          .forEach(node -> onSurface[node] = true);
      int perCube = Ints.power(degree, mesh.dimension()) - Ints.power(degree - 1, mesh.dimension());
      // A thin mesh has more nodes for its zones than a thick one.
      for (long slots =
              (long) (1.7 * zones.length * element.volume() * perCube) + 4L * onSurface.length;
          ;
          slots *= 2) {
        NodeTable table = new NodeTable(slots);
        team.forRanges(
            batching.batches(zones.length),
            (_, from, to) -> {
              long[] numbers = new long[onSurface.length];
              for (int zone = from * batching.lanes(); zone < to * batching.lanes(); zone++) {
                enter(zone, onSurface, numbers, table, names);
              }
            });
        if (!table.isFull()) {
          team.forRanges(
              names.length,
              (_, from, to) -> {
                for (int place = from; place < to; place++) {
                  names[place] = names[place] < 0 ? table.name(~names[place]) : names[place];
                }
              });
          return table;
        }
      }
    }

    /**
     * Leaves the complement of its slot for a node in the table. The padding repeats the last zone.
     */
    private void enter(
        int zone, boolean[] onSurface, long[] numbers, NodeTable table, int[] names) {
      boolean pads = zone >= zones.length;
      if (!pads) {
        mesh.nodeNumbers(zones[zone], degree, numbers);
      }
      for (int node = 0, place = batching.at(zone, numbers.length, 0);
          node < numbers.length;
          node++, place += batching.lanes()) {
        names[place] =
            pads ? names[place - 1] : onSurface[node] ? ~table.enter(numbers[node], place) : place;
      }
    }
  }

  /** Where all lanes of a batch meet new nodes at once, gives those one aligned SIMD vector. */
  private int numberWholeVectors(int[] rows, int lanes) {
    int next = 0;
    for (int place = 0; place < nodeRows.length; place += lanes) {
      int lane = 0;
      for (; lane < lanes && rows[nodeRows[place + lane]] == 0; lane++) {
        rows[nodeRows[place + lane]] = next + lane + 1;
      }
      if (lane == lanes) {
        next += lanes;
      } else {
        while (lane > 0) {
          rows[nodeRows[place + --lane]] = 0;
        }
      }
    }
    return next;
  }
}
