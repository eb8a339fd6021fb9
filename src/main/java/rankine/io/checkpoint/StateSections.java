package rankine.io.checkpoint;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.hydro.lagrange.Remapper;
import rankine.hydro.material.MaterialFields;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.ZoneData;
import rankine.hydro.state.ZoneField;
import rankine.linalg.Vector;
import rankine.mesh.Bounds;

/** A rank's zones as records of a checkpoint, in the order of their global numbers. */
final class StateSections {
  /** No symmetry of a zone keeps this point, so its image tells the zone and how it is turned. */
  private static final double[] LANDMARK = {0.125, 0.25, 0.5};

  private static final String LANDMARKS = "landmarks";
  private static final String NODES = "nodes";

  /** The mixed zones of release 0.1.0. */
  static final String FRACTIONS = "fractions";

  static final String DENSITIES = "partial_densities";

  /** Whether this release can read a section of that name. */
  static boolean knows(String name) {
    return name.startsWith(FieldRegistry.VARIABLE)
        || Set.of(
                NODES,
                LANDMARKS,
                "position",
                "velocity",
                "energy",
                Remapper.MASSES,
                MaterialFields.LIGHTING,
                "energy_offsets",
                "material_masses",
                "material_states",
                FRACTIONS,
                DENSITIES,
                "volumes")
            .contains(name);
  }

  private final Spaces spaces;
  private final State state;
  private final int[] zones;
  private final long[] numbers;

  StateSections(Spaces spaces, State state) {
    this.spaces = spaces;
    this.state = state;
    zones =
        IndirectSort.mergesort(
            0,
            spaces.zoneCount(),
            (a, b) -> Long.compare(spaces.globalZone(a), spaces.globalZone(b)));
    numbers = Arrays.stream(zones).mapToLong(spaces::globalZone).toArray();
  }

  /**
   * A section with a record of so many doubles for each zone.
   *
   * @param read copies the field to the host
   * @param write takes that copy's components back
   */
  private record Stored(
      String name, int doubles, Supplier<ZoneField> read, Consumer<double[][]> write) {}

  private List<Stored> fields(List<ZoneData> registered) {
    List<Stored> fields = new ArrayList<>();
    fields.add(nodal("position", state.position()));
    fields.add(nodal("velocity", state.velocity()));
    fields.add(
        batched(ZoneData.of("energy", state.energy().local().data(), spaces.shape().l2Dofs())));
    registered.forEach(data -> fields.add(batched(data)));
    return fields;
  }

  private Stored nodal(String name, Vector vector) {
    int doubles = spaces.dimension() * spaces.shape().nodes();
    return new Stored(name, doubles, () -> ZoneField.nodal(spaces, vector), vector::write);
  }

  private Stored batched(ZoneData data) {
    return new Stored(
        data.name(),
        data.perZone(),
        () -> ZoneField.of(spaces, data),
        host -> data.array().write(0, host[0], host[0].length));
  }

  /** The reference points at which the fields are given: the velocity's, then the energy's. */
  private double[] nodes() {
    return Stream.of(spaces.element().nodePoints(), spaces.element().localPoints())
        .flatMap(Arrays::stream)
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  private Section section(String name, int doubles) {
    return new Section(name, spaces.mesh().zoneCount(), doubles * Double.BYTES, true);
  }

  private double[] landmark(int place) {
    double[] image = new double[spaces.dimension()];
    spaces.mesh().position(numbers[place], Arrays.copyOf(LANDMARK, image.length), image);
    return image;
  }

  /** Those of the state and of these arrays. Each comes to the host only while it is written. */
  List<SectionWriter.Share> shares(Communicator comm, List<ZoneData> registered) {
    List<SectionWriter.Share> shares = new ArrayList<>();
    shares.add(
        SectionWriter.Share.single(comm, NODES, Checkpoint.bytes(Arrays.stream(nodes())), true));
    shares.add(
        new SectionWriter.Share(
            section(LANDMARKS, spaces.dimension()),
            numbers,
            (place, record) -> record.asDoubleBuffer().put(landmark(place))));
    Map<String, ZoneField> latest = new HashMap<>();
    for (Stored field : fields(registered)) {
      Section.Transfer filler =
          (place, record) -> {
            latest.keySet().removeIf(name -> !name.equals(field.name()));
            ZoneField host = latest.computeIfAbsent(field.name(), _ -> field.read().get());
            record.asDoubleBuffer().put(host.coefficients(zones[place]));
          };
      shares.add(new SectionWriter.Share(section(field.name(), field.doubles()), numbers, filler));
    }
    return shares;
  }

  /** Overwrites the state and these arrays, but for their padding. */
  void load(SectionReader file, List<ZoneData> registered) throws IOException {
    checkNodes(file);
    checkLandmarks(file);
    for (Stored field : fields(registered)) {
      ZoneField host = field.read().get();
      file.read(
          section(field.name(), field.doubles()),
          numbers,
          (place, record) -> host.set(zones[place], record.asDoubleBuffer()));
      field.write().accept(host.components());
    }
  }

  private void checkNodes(SectionReader file) throws IOException {
    double[] expected = nodes();
    ByteBuffer stored = ByteBuffer.wrap(file.single(NODES)).order(ByteOrder.LITTLE_ENDIAN);
    if (stored.capacity() != Double.BYTES * expected.length
        || !IntStream.range(0, expected.length)
            .allMatch(i -> Math.abs(stored.getDouble(Double.BYTES * i) - expected[i]) < 1e-13)) {
      throw new IOException("its fields are given at other nodes than its orders have");
    }
  }

  private void checkLandmarks(SectionReader file) throws IOException {
    Bounds bounds = spaces.mesh().base().bounds();
    BitSet misplaced = new BitSet();
    file.read(
        section(LANDMARKS, spaces.dimension()),
        numbers,
        (place, record) -> {
          double[] expected = landmark(place);
          for (int axis = 0; axis < expected.length; axis++) {
            double scale = Math.abs(bounds.low()[axis]) + Math.abs(bounds.high()[axis]);
            if (!(Math.abs(record.getDouble() - expected[axis]) <= 1e-11 * scale)) {
              misplaced.set(place);
            }
          }
        });
    if (!misplaced.isEmpty()) {
      throw new IOException(
          "its zone " + numbers[misplaced.nextSetBit(0)] + " is not where its mesh puts it");
    }
  }
}
