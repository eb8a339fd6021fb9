package rankine.fem.space;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.IntObjectCursor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.device.Batching;
import rankine.device.DeviceVector;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Element;
import rankine.fem.basis.Orders;
import rankine.fem.basis.Rule;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.linalg.exchange.SharedRows;
import rankine.mesh.Periods;
import rankine.mesh.partition.Subdomain;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.BadInputException;
import rankine.support.Text;
import rankine.support.threads.Team;

/** A rank's part of the continuous vector space and of the discontinuous scalar space. */
public final class Spaces {
  private final RefinedMesh mesh;
  private final Periods periods;
  private final Communicator comm;
  private final Orders orders;
  private final ZoneShape shape;
  private final Element element;
  private final Rule rule;
  private final long[] zones;
  private final NodeNumbering numbering;
  private final Restriction restriction;

  /** By zone, a bit for each face that has a boundary attribute. */
  private final byte[] tagged;

  /** Orders the zones for the device and numbers their nodes. Collective. */
  public Spaces(
      Subdomain subdomain, Orders orders, Batching batching, Communicator comm, Team team) {
    this.orders = orders;
    this.comm = comm;
    mesh = subdomain.mesh();
    periods = mesh.base().periods();
    shape = orders.shape(mesh.base());
    element = Element.of(mesh.base(), orders);
    rule = element.rule(orders.linePoints());
    Border border = Border.find(subdomain, orders.kinematic(), element, comm);
    boolean sendsMessages =
        !comm.hasSharedWindowFor((long) mesh.dimension() * border.sharers().size());
    ZoneOrder order = ZoneOrder.arrange(subdomain, border.zones(), batching, sendsMessages);
    zones = order.zones();
    numbering =
        new NodeNumbering(mesh, zones, orders.kinematic(), element, batching, border, comm, team);
    tagged = new byte[zones.length];
    team.forRanges(zones.length, (_, from, to) -> findTags(from, to));
    byte[] walls = walls(batching);
    restriction =
        new Restriction(
            batching,
            zones.length,
            order.borderZones(),
            numbering.nodeRows,
            numbering.shared.firstImages(numbering.nodeRows, rows()),
            walls,
            walls.clone());
  }

  private void findTags(int from, int to) {
    for (int zone = from, faces = mesh.facesPerZone(); zone < to; zone++) {
      for (int face = 0; face < faces; face++) {
        tagged[zone] |= (byte) (mesh.boundaryAttribute(zones[zone], face) == 0 ? 0 : 1 << face);
      }
    }
  }

  /** The boundary attribute of a zone's face, or 0. */
  int boundaryAttribute(int zone, int face) {
    return ((tagged[zone] >> face) & 1) == 0 ? 0 : mesh.boundaryAttribute(zones[zone], face);
  }

  /** Boundary attribute a + 1 holds component a at zero. */
  private byte[] walls(Batching batching) {
    int[][] faceNodes = element.faceNodes();
    byte[] masks = new byte[rows()];
    for (int zone = 0; zone < zones.length; zone++) {
      for (int face = 0; face < faceNodes.length; face++) {
        int attribute = boundaryAttribute(zone, face);
        if (attribute >= 1 && attribute <= dimension()) {
          for (int node : faceNodes[face]) {
            int row = numbering.nodeRows[batching.at(zone, shape.nodes(), node)];
            masks[row] |= (byte) (1 << (attribute - 1));
          }
        }
      }
    }
    // A rank can touch a wall with a mere corner, and must hear of it from the others.
    numbering.shared.mergeBits(masks);
    return masks;
  }

  public RefinedMesh mesh() {
    return mesh;
  }

  public int dimension() {
    return mesh.dimension();
  }

  public Orders orders() {
    return orders;
  }

  public ZoneShape shape() {
    return shape;
  }

  public Element element() {
    return element;
  }

  /** The solver's quadrature. */
  public Rule rule() {
    return rule;
  }

  /** Whether the zones are triangles or tetrahedra. */
  public boolean isSimplicial() {
    return mesh.base().isSimplicial();
  }

  public int zoneCount() {
    return zones.length;
  }

  /** A zone's number in the global mesh. */
  public long globalZone(int zone) {
    return zones[zone];
  }

  /** Each zone's place on a Z-curve through the mesh. */
  public long[] curve() {
    return ZoneCurve.places(mesh, zones);
  }

  public Restriction restriction() {
    return restriction;
  }

  /** The row of each of a zone's nodes. */
  public int[] nodeRows(int zone) {
    int[] rows = places(zone, shape.nodes());
    for (int node = 0; node < rows.length; node++) {
      rows[node] = numbering.nodeRows[rows[node]];
    }
    return rows;
  }

  /** Where a zone's items lie in a batched array with so many for each zone. */
  public int[] places(int zone, int perZone) {
    int[] places = new int[perZone];
    for (int item = 0, at = batching().at(zone, perZone, 0); item < perZone; item++) {
      places[item] = at + item * batching().lanes();
    }
    return places;
  }

  public Batching batching() {
    return restriction.batching();
  }

  public SharedRows shared() {
    return numbering.shared;
  }

  /** The nodes on this rank, shared ones included. */
  public int rows() {
    return numbering.firstPlaces.length;
  }

  /** The distance between the components of a continuous vector. */
  public int stride() {
    return DeviceVector.strideFor(rows());
  }

  public Layout continuousLayout(Machine machine) {
    return new Layout(machine, dimension(), rows(), numbering.owned);
  }

  /** Batched; the padding stays zero. */
  public Layout localLayout(Machine machine) {
    int length = Math.toIntExact(batching().length(zones.length, shape.l2Dofs()));
    return new Layout(machine, 1, length, length);
  }

  /** The mesh's geometry at the nodes, by component, the same on all ranks. Collective. */
  public double[][] nodePositions(Team team) {
    double[][] positions = new double[dimension()][rows()];
    double[][] nodePoints = element.nodePoints();
    int lanes = batching().lanes();
    int nodes = shape.nodes();
    team.forRanges(
        rows(),
        (_, from, to) -> {
          double[] image = new double[dimension()];
          for (int row = from; row < to; row++) {
            int place = numbering.firstPlaces[row];
            double[] reference = nodePoints[place / lanes % nodes];
            mesh.position(zones[place / lanes / nodes * lanes + place % lanes], reference, image);
            for (int c = 0; c < image.length; c++) {
              positions[c][row] = image[c];
            }
          }
        });
    align(positions);
    return positions;
  }

  /**
   * Gives all copies of a node one position, by component and row, and puts its images whole
   * periods apart. Collective.
   *
   * @throws BadInputException if they were not nearly so
   */
  public void align(double[][] positions) {
    if (periods.isEmpty()) {
      for (double[] component : positions) {
        numbering.shared.merge(component, (lowest, _) -> lowest);
      }
      return;
    }
    String complaint = "";
    for (IntObjectCursor<double[]> first : firstImages(positions)) {
      double[] own = SmallMatrices.column(positions, first.key);
      double[] offset = SmallMatrices.plus(own, -1, first.value);
      if (complaint.isEmpty() && !periods.isTranslation(offset)) {
        complaint =
            Text.format(
                "the mesh's periodic sides do not match: %s and %s are one node, but not a whole period apart. A transform must move opposite sides alike.",
                SmallMatrices.text(first.value), SmallMatrices.text(own));
      }
      double[] shift = periods.nearest(offset);
      for (int c = 0; c < own.length; c++) {
        positions[c][first.key] = first.value[c] + shift[c];
      }
    }
    comm.refuse(complaint);
  }

  /**
   * For each row that has other copies or images, the position of one of them. All ranks choose the
   * same image, however the mesh is divided. Collective.
   */
  public IntObjectHashMap<double[]> firstImages(double[][] positions) {
    IntObjectHashMap<double[]> firsts = new IntObjectHashMap<>();
    int size = positions.length;
    numbering.shared.gather(
        row -> SmallMatrices.column(positions, row),
        (row, all) ->
            firsts.put(
                row,
                IntStream.range(0, all.length / size)
                    .mapToObj(k -> Arrays.copyOfRange(all, k * size, (k + 1) * size))
                    .min(Comparator.comparingDouble(Periods::along))
                    .orElseThrow()));
    return firsts;
  }

  public Periods periods() {
    return periods;
  }

  /** Sums batched values at the zones' nodes into rows, over all ranks. Collective. */
  public double[] assemble(double[] atNodes) {
    double[] sums = new double[rows()];
    for (int place = 0; place < atNodes.length; place++) {
      sums[numbering.nodeRows[place]] += atNodes[place];
    }
    numbering.shared.merge(sums, Double::sum);
    return sums;
  }

  /**
   * Holds these components in place of the attributes' walls. It must precede any use of the
   * restriction's.
   */
  public void replaceWalls(byte[] held, byte[] ofForce) {
    System.arraycopy(ofForce, 0, restriction.forceFixed(), 0, rows());
    System.arraycopy(held, 0, restriction.fixed(), 0, rows());
  }

  /** Sets the components that walls hold to zero. */
  public void constrain(double[][] field) {
    constrain(field, restriction.fixed());
  }

  /** Sets the components whose bits are set to zero. */
  public void constrain(double[][] field, byte[] held) {
    for (int c = 0; c < field.length; c++) {
      for (int row = 0; row < held.length; row++) {
        if (((held[row] >> c) & 1) != 0) {
          field[c][row] = 0;
        }
      }
    }
  }
}
