package rankine.io.checkpoint;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.hydro.lagrange.Remapper;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.ZoneData;
import rankine.io.output.ZoneField;
import rankine.linalg.Vector;
import rankine.mesh.Bounds;

/** A rank's zones as records of a checkpoint, in the order of their global numbers. */
final class StateSections {
  /** No symmetry of a zone keeps this point, so its image tells the zone and how it is turned. */
  private static final double[] LANDMARK = {0.125, 0.25, 0.5};

  private static final String LANDMARKS = "landmarks";
  private static final String NODES = "nodes";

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
                "fractions",
                "partial_densities",
                "energy_offsets",
                "volumes")
            .contains(name);
  }

  private final Spaces spaces;
  private final List<Stored> fields;
  private final int[] zones;
  private final long[] numbers;

  private record Stored(String name, Vector vector, ZoneField host) {}

  StateSections(Spaces spaces, State state) {
    this.spaces = spaces;
    fields =
        List.of(
            stored("position", state.position(), true),
            stored("velocity", state.velocity(), true),
            stored("energy", state.energy(), false));
    zones =
        IndirectSort.mergesort(
            0,
            spaces.zoneCount(),
            (a, b) -> Long.compare(spaces.globalZone(a), spaces.globalZone(b)));
    numbers = Arrays.stream(zones).mapToLong(spaces::globalZone).toArray();
  }

  private Stored stored(String name, Vector vector, boolean continuous) {
    return new Stored(name, vector, new ZoneField(spaces, vector.read(), continuous));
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

  private Section section(Stored field) {
    return section(field.name(), field.host().components().length * field.host().perZone());
  }

  private double[] landmark(int place) {
    double[] image = new double[spaces.dimension()];
    spaces.mesh().position(numbers[place], Arrays.copyOf(LANDMARK, image.length), image);
    return image;
  }

  List<SectionWriter.Share> shares(Communicator comm) {
    List<SectionWriter.Share> shares = new ArrayList<>();
    byte[] nodes = new byte[Double.BYTES * nodes().length];
    ByteBuffer.wrap(nodes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().put(nodes());
    shares.add(SectionWriter.Share.single(comm, NODES, nodes, true));
    shares.add(
        new SectionWriter.Share(
            section(LANDMARKS, spaces.dimension()),
            numbers,
            (place, record) -> record.asDoubleBuffer().put(landmark(place))));
    for (Stored field : fields) {
      shares.add(
          new SectionWriter.Share(
              section(field),
              numbers,
              (place, record) -> {
                for (int c = 0; c < field.host().components().length; c++) {
                  for (double value : field.host().coefficients(zones[place], c)) {
                    record.putDouble(value);
                  }
                }
              }));
    }
    return shares;
  }

  /** Each array comes to the host only while its section is written. */
  List<SectionWriter.Share> shares(List<ZoneData> stored) {
    double[][] latest = {{}};
    return stored.stream()
        .map(
            data ->
                new SectionWriter.Share(
                    section(data.name(), data.perZone()),
                    numbers,
                    (place, record) -> {
                      if (place == 0) {
                        latest[0] = data.read();
                      }
                      for (int item = 0; item < data.perZone(); item++) {
                        record.putDouble(latest[0][at(place, data, item)]);
                      }
                    }))
        .toList();
  }

  private int at(int place, ZoneData data, int item) {
    return spaces.batching().at(zones[place], data.perZone(), item);
  }

  /** Overwrites what the zones hold. */
  void load(SectionReader file, List<ZoneData> stored) throws IOException {
    for (ZoneData data : stored) {
      // The padding stays as it is.
      double[] values = data.read();
      file.read(
          section(data.name(), data.perZone()),
          numbers,
          (place, record) -> {
            for (int item = 0; item < data.perZone(); item++) {
              values[at(place, data, item)] = record.getDouble();
            }
          });
      data.array().write(0, values, values.length);
    }
  }

  /** Overwrites the simulation's state. */
  void load(SectionReader file) throws IOException {
    checkNodes(file);
    checkLandmarks(file);
    for (Stored field : fields) {
      ZoneField host = field.host();
      file.read(
          section(field),
          numbers,
          (place, record) -> {
            for (int c = 0; c < host.components().length; c++) {
              for (int function = 0; function < host.perZone(); function++) {
                host.set(zones[place], c, function, record.getDouble());
              }
            }
          });
      field.vector().write(host.components());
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
