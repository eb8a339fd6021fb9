package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import rankine.io.format.CellKind;
import rankine.io.format.Unpacked;
import rankine.support.BadInputException;
import rankine.support.Text;
import ucar.nc2.Attribute;
import ucar.nc2.Dimension;
import ucar.nc2.Group;
import ucar.nc2.NetcdfFile;
import ucar.nc2.Variable;

/**
 * Reads Exodus II, in netCDF's classic formats or in HDF5. Blocks become attributes, and side sets
 * and node sets become boundary tags.
 */
final class ExodusReader {
  static final Pattern SIGNATURE = Pattern.compile("CDF[\\x01\\x02\\x05]|\\x89HDF");

  /** A block's elements, which count on from those of the blocks before it. */
  private record Block(int id, String name, String type, Cells cells, int firstCell) {}

  /** A search by the file's own methods would load its HTTP client, which is left out. */
  private final Group file;

  private final ParsedMesh mesh;

  /** The blocks by the number of their first element, from 1. */
  private final NavigableMap<Integer, Block> blocks = new TreeMap<>();

  /** How many more values may be read, as a header can claim any number. */
  private long room;

  private int elementCount;

  private ExodusReader(Group file, ParsedMesh mesh, long room) {
    this.file = file;
    this.mesh = mesh;
    this.room = room;
  }

  /**
   * Reads a file that begins with the {@link #SIGNATURE}.
   *
   * @param foreign the complaint about another format that the file's name shows
   */
  static ParsedMesh read(String name, byte[] content, Optional<String> foreign) {
    boolean classic = content[0] == 'C';
    ParsedMesh mesh =
        new ParsedMesh(
            name, classic ? "Exodus II" : "Exodus II, HDF5", element -> "element " + element);
    mesh.allowsStrays = true;
    if (classic && content[3] == 5) {
      throw mesh.error(
          "netCDF's CDF-5 format is not supported. Convert it with 'nccopy -k nc4 FILE new.e'.");
    }
    try (NetcdfFile file = NetcdfFile.openInMemory("mesh", content)) {
      if (file.getRootGroup().findDimension("num_dim") == null) {
        String other =
            "this is %s, but no Exodus II mesh. Open it in ParaView, merge its blocks, and save a .vtu.";
        throw mesh.error(foreign.orElse(Text.format(other, classic ? "netCDF" : "HDF5")));
      }
      long room = classic ? content.length : Unpacked.limit() / Integer.BYTES;
      new ExodusReader(file.getRootGroup(), mesh, room).read();
      return mesh;
    } catch (BadInputException e) {
      throw e;
    } catch (IOException
        | RuntimeException
        | OutOfMemoryError
        | StackOverflowError
        | AssertionError
        | LinkageError e) {
      // The library trusts a file's header, so damage shows as a failure of any kind.
      String remedy =
          classic
              ? "."
              : "; or, if other programs read it, convert it with 'nccopy -k 64-bit-offset FILE new.e'.";
      String damaged = "it is damaged or cut short. Copy or export it again" + remedy;
      throw new BadInputException(name + ": " + foreign.orElse(damaged), e);
    }
  }

  private void read() throws IOException {
    if (size("num_elems_global") > size("num_elem")) {
      throw mesh.error("one part of a partitioned mesh is not supported. Join the parts with epu.");
    }
    points();
    int[] ids = ids("eb_prop1", size("num_el_blk"));
    List<String> names = names("eb_names", ids.length);
    for (int k = 0; k < ids.length; k++) {
      if (size("num_el_in_blk" + (k + 1)) > 0) {
        block(k + 1, ids[k], names.get(k));
      }
    }
    mesh.checkNumbers(size("num_nodes"), 1);
    int dimension = mesh.dimension();
    for (Block block : blocks.values()) {
      if (block.cells().shape.dimension() == dimension) {
        mesh.groups(dimension).name(block.id(), block.name());
      }
    }
    // The numbers of shells and bars are those of blocks, which must not pass for boundary tags.
    mesh.remove(dimension - 1);
    ids = ids("ss_prop1", size("num_side_sets"));
    names = names("ss_names", ids.length);
    for (int k = 0; k < ids.length; k++) {
      mesh.groups(dimension - 1).name(ids[k], names.get(k));
      if (size("num_side_ss" + (k + 1)) > 0) {
        sideSet(values("elem_ss" + (k + 1)), values("side_ss" + (k + 1)), ids[k]);
      }
    }
    nodeSets(mesh.groups(dimension - 1));
  }

  /** The length of one of netCDF's dimensions; 0 if it is absent. */
  private int size(String dimension) {
    Dimension found = file.findDimension(dimension);
    return found == null ? 0 : found.getLength();
  }

  private Variable variable(String name) {
    Variable variable = file.findVariable(name);
    if (variable == null) {
      throw mesh.error("it lacks the variable " + name + ". Export it again.");
    }
    room -= variable.getSize();
    if (room < 0 || variable.getSize() < 0) {
      throw mesh.error(
          "its variable %s is too large. It is truncated, or unpacks to more than %s.",
          name, Text.bytes(Unpacked.limit()));
    }
    return variable;
  }

  private double[] values(String name) throws IOException {
    return (double[]) variable(name).read().get1DJavaArray(double.class);
  }

  /** The numbers of so many blocks or sets. meshio counts them from 0, which is no attribute. */
  private int[] ids(String name, int count) throws IOException {
    double[] ids = count == 0 ? new double[0] : values(name);
    int shift = Arrays.stream(ids).anyMatch(id -> id == 0) ? 1 : 0;
    if (ids.length != count || Arrays.stream(ids).anyMatch(id -> !(id >= 0 && id < 1e9))) {
      throw mesh.error(
          "the numbers in %s are not %s from 0 to 999999999. Number the blocks and sets again.",
          name, count);
    }
    return Arrays.stream(ids).mapToInt(id -> (int) id + shift).toArray();
  }

  /** So many names, each of which is empty if the file has none. */
  private List<String> names(String name, int count) throws IOException {
    if (count == 0 || file.findVariable(name) == null) {
      return Collections.nCopies(count, "");
    }
    char[] rows = (char[]) variable(name).read().get1DJavaArray(char.class);
    byte[] bytes = new byte[rows.length];
    IntStream.range(0, rows.length).forEach(k -> bytes[k] = (byte) rows[k]);
    int width = bytes.length / count;
    return IntStream.range(0, count)
        .mapToObj(
            k ->
                new String(bytes, k * width, width, StandardCharsets.UTF_8)
                    .split("\0", 2)[0].strip())
        .toList();
  }

  /** Small files keep all coordinates in one variable, and large ones each axis in its own. */
  private void points() throws IOException {
    int each = Math.clamp(size("num_dim"), 1, 3);
    DoubleArrayList byAxis = new DoubleArrayList();
    for (String name :
        file.findVariable("coordx") == null
            ? List.of("coord")
            : List.of("coordx", "coordy", "coordz").subList(0, each)) {
      byAxis.add(values(name));
    }
    int count = size("num_nodes");
    double[] points = new double[byAxis.size()];
    if (points.length != (long) count * each
        || !Arrays.stream(byAxis.toArray()).allMatch(Double::isFinite)) {
      throw mesh.error(
          "its coordinates are not " + each + " finite numbers for each node. Export it again.");
    }
    Arrays.setAll(points, k -> byAxis.get(k % each * count + k / each));
    mesh.setPoints(points, each);
  }

  private void block(int index, int id, String name) throws IOException {
    Variable connect = file.findVariable("connect" + index);
    Attribute typed = connect == null ? null : connect.findAttribute("elem_type");
    String type = typed == null ? "" : typed.getStringValue().strip().toUpperCase(Locale.ROOT);
    int size = size("num_nod_per_el" + index);
    double[] nodes = values("connect" + index);
    CellKind kind = ExodusTypes.kind(type, size, mesh::error);
    Cells cells = mesh.cells(kind.shape(), kind.order());
    blocks.put(elementCount + 1, new Block(id, name, type, cells, cells.count()));
    int[] own = new int[kind.layout().length];
    for (int first = 0; first + size <= nodes.length; first += size) {
      for (int k = 0; k < own.length; k++) {
        own[k] = (int) nodes[first + k] - 1;
      }
      cells.add(id, ++elementCount, kind.layout(), own);
      if (Arrays.stream(own).anyMatch(point -> point < 0)) {
        throw mesh.error(
            cells, cells.count() - 1, "a node number is below 1. Export the file again.");
      }
    }
  }

  private void sideSet(double[] elements, double[] sides, int id) {
    int dimension = mesh.dimension();
    Map<Block, int[][]> faces = new HashMap<>();
    for (int k = 0; k < elements.length; k++) {
      Map.Entry<Integer, Block> home =
          elements[k] > elementCount ? null : blocks.floorEntry((int) elements[k]);
      int[][] own =
          home == null
              ? new int[0][]
              : faces.computeIfAbsent(
                  home.getValue(),
                  block -> ExodusTypes.sides(block.type(), block.cells().shape, mesh.components));
      if (home != null && home.getValue().cells().shape.dimension() < dimension) {
        continue;
      }
      if (home == null || sides[k] < 1 || sides[k] > own.length) {
        throw mesh.error(
            "side set %d has side %d of element %d, which is out of range. Export the file again.",
            id, (long) sides[k], (long) elements[k]);
      }
      int[] local = own[(int) sides[k] - 1];
      if (local.length > 0) {
        Block block = home.getValue();
        mesh.addFace(
            block.cells(), block.firstCell() + (int) elements[k] - home.getKey(), local, id);
      }
    }
  }

  /**
   * Their numbers may be those of side sets, so they go by name; one that a side set has is left to
   * it.
   */
  private void nodeSets(Groups groups) throws IOException {
    int count = size("num_node_sets");
    double[] ids = count == 0 ? new double[0] : values("ns_prop1");
    List<String> names = names("ns_names", ids.length);
    for (int k = 0; k < ids.length; k++) {
      String name = names.get(k).isEmpty() ? "nodeset_" + (long) ids[k] : names.get(k);
      if (file.findVariable("node_ns" + (k + 1)) != null && !groups.sets().containsKey(name)) {
        BitSet points = new BitSet();
        int nodes = size("num_nodes");
        Arrays.stream(values("node_ns" + (k + 1)))
            .filter(node -> node >= 1 && node <= nodes)
            .forEach(node -> points.set((int) node - 1));
        mesh.pointSets.put(groups.invent(name, Groups.FIRST_FREE_TAG), points);
      }
    }
  }
}
