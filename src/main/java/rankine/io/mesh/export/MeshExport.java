package rankine.io.mesh.export;

import com.carrotsearch.hppc.LongHashSet;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.IOConsumer;
import rankine.io.OutputFiles;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;
import rankine.io.mesh.MeshFile;
import rankine.mesh.MappedMesh;
import rankine.mesh.partition.WholePartition;
import rankine.mesh.topology.RefinedMesh;

/** A mesh file's zones, refined and perhaps partitioned, on their way to another file. */
public final class MeshExport {
  private static final Pattern NAME = Pattern.compile("(?is).*\\.(mesh|msh|vtu)(\\.gz)?");

  private final MeshFile source;
  private final RefinedMesh mesh;
  private final Optional<WholePartition> partition;

  /** The lists of groups that faces have. The refined mesh's tags are places in it, from 1. */
  private final List<List<Integer>> faceGroups = new ArrayList<>();

  /** A tagged face: its zone, its place in {@link CellShape#faces}, and its groups. */
  record Face(int zone, int side, List<Integer> groups) {
    /** The one that a format with one tag for each face keeps. */
    int tag() {
      return groups.getFirst();
    }
  }

  public MeshExport(MeshFile source, int levels, Optional<WholePartition> partition) {
    this.source = source;
    this.partition = partition;
    Map<List<Integer>, Integer> places = new HashMap<>(Map.of(List.of(), 0));
    MappedMesh.FaceTags tags =
        (zone, face) ->
            places.computeIfAbsent(
                source.faceGroups(zone, face),
                groups -> {
                  faceGroups.add(groups);
                  return faceGroups.size();
                });
    mesh = new RefinedMesh(new MappedMesh(source.mesh(), _ -> {}, tags), levels);
  }

  /** Whether a file's name tells a format that can be written. */
  public static boolean canWrite(String name) {
    return NAME.matcher(name).matches();
  }

  /** Writes the format that the name's ending tells, and returns the files made. */
  public List<Path> write(Path file) {
    Matcher name = NAME.matcher(file.toString());
    if (!name.matches()) {
      throw new IllegalArgumentException("no format for " + file);
    }
    String format = name.group(1).toLowerCase(Locale.ROOT);
    replace(
        file,
        name.group(2) != null,
        switch (format) {
          case "mesh" -> OutputFiles.text(out -> MfemMeshExport.write(this, out));
          case "msh" -> OutputFiles.text(out -> GmshExport.write(this, out));
          default -> out -> VtuExport.write(this, out);
        });
    if (!format.equals("mesh") || partition.isEmpty()) {
      return List.of(file);
    }
    replace(
        parts(file),
        false,
        OutputFiles.text(out -> MfemMeshExport.writeParts(partition.get(), out)));
    return List.of(file, parts(file));
  }

  /** Where the partition of an MFEM mesh goes. */
  public static Path parts(Path file) {
    return OutputFiles.suffixed(file, ".parts");
  }

  private static void replace(Path file, boolean gzip, IOConsumer<OutputStream> content) {
    try {
      OutputFiles.replace(
          file,
          stream -> {
            try (OutputStream out =
                new BufferedOutputStream(
                    gzip ? new GZIPOutputStream(stream, 1 << 16) : stream, 1 << 16)) {
              content.accept(out);
            }
          });
    } catch (IOException e) {
      throw OutputFiles.failure(file, OutputFiles.reason(e));
    }
  }

  MeshFile source() {
    return source;
  }

  CellShape shape() {
    return source.shape();
  }

  int order() {
    return source.order();
  }

  int zoneCount() {
    return Math.toIntExact(mesh.zoneCount());
  }

  int attribute(int zone) {
    return source.zoneAttribute((int) mesh.baseZone(zone));
  }

  List<Integer> groups(int zone) {
    return source.zoneGroups((int) mesh.baseZone(zone));
  }

  Optional<WholePartition> partition() {
    return partition;
  }

  /** Each zone's nodes of that degree in turn, numbered over the mesh with no gaps. */
  int[] nodeNumbers(int degree) {
    long[] ofZone = new long[shape().nodeCount(degree)];
    int[] numbers = new int[Math.multiplyExact(zoneCount(), ofZone.length)];
    for (int zone = 0; zone < zoneCount(); zone++) {
      mesh.nodeNumbers(zone, degree, ofZone);
      for (int node = 0; node < ofZone.length; node++) {
        numbers[zone * ofZone.length + node] = (int) ofZone[node];
      }
    }
    return numbers;
  }

  /** Three coordinates for each of the nodes that carry the geometry, numbered as given. */
  double[] positions(int[] numbers, boolean lobatto) {
    double[][] references = ShapeFunctions.nodes(shape(), order(), lobatto);
    double[] positions =
        new double[Math.multiplyExact(3, Arrays.stream(numbers).max().orElseThrow() + 1)];
    double[] image = new double[shape().dimension()];
    BitSet done = new BitSet();
    for (int k = 0; k < numbers.length; k++) {
      if (!done.get(numbers[k])) {
        done.set(numbers[k]);
        mesh.position(k / references.length, references[k % references.length], image);
        System.arraycopy(image, 0, positions, 3 * numbers[k], image.length);
      }
    }
    return positions;
  }

  List<Face> taggedFaces() {
    int[] meshFaces = shape().meshFaces();
    List<Face> faces = new ArrayList<>();
    LongHashSet seen = new LongHashSet();
    for (int zone = 0; zone < zoneCount(); zone++) {
      for (int side = 0; side < meshFaces.length; side++) {
        int tag = mesh.boundaryAttribute(zone, meshFaces[side]);
        if (tag != 0 && seen.add(mesh.faceNumber(zone, meshFaces[side]))) {
          faces.add(new Face(zone, side, faceGroups.get(tag - 1)));
        }
      }
    }
    return faces;
  }

  /** By side: the zone's nodes on that face, in a format's order for such faces. */
  int[][] faceLayouts(CellKind face) {
    return Arrays.stream(shape().faces())
        .map(vertices -> shape().nodesOn(face.order(), face.shape().dimension(), vertices))
        .map(nodes -> Arrays.stream(face.layout()).map(node -> nodes[node]).toArray())
        .toArray(int[][]::new);
  }

  /** Ends a line with some of a zone's nodes, counted from {@code first}. */
  static void writeNodes(Writer out, int[] numbers, int start, int[] layout, int first)
      throws IOException {
    for (int node : layout) {
      out.append(' ').append(Integer.toString(numbers[start + node] + first));
    }
    out.append('\n');
  }

  /** Ends a line with a point's first coordinates, in digits that read back exactly. */
  static void writePoint(Writer out, double[] positions, int point, int components)
      throws IOException {
    for (int axis = 0; axis < components; axis++) {
      out.append(Double.toString(positions[3 * point + axis]))
          .append(axis + 1 < components ? ' ' : '\n');
    }
  }
}
