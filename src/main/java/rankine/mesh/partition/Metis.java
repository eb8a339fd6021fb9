package rankine.mesh.partition;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.host.Host;

/** METIS 5 through JNA, with indices of whichever width it was built for. */
public final class Metis {
  private static final int OPTION_COUNT = 40;
  private static final int OK = 1;

  private final NativeLibrary library;
  private final int indexBytes;

  private Metis(NativeLibrary library) {
    this.library = library;
    // The defaults are all -1, so how far they reach tells the width of an index.
    try (Memory options = new Memory((long) OPTION_COUNT * Long.BYTES)) {
      options.clear();
      library.getFunction("METIS_SetDefaultOptions").invokeInt(new Object[] {options});
      indexBytes = options.getByte(options.size() - 1) == 0 ? Integer.BYTES : Long.BYTES;
    }
  }

  /** The library that RANKINE_METIS names, or else the system's if there is one. */
  public static Optional<Metis> find() {
    Optional<String> named = Host.variable("RANKINE_METIS");
    // JNA takes long to start, and longer to search in vain, while all other ranks wait.
    Optional<String> name =
        named.or(
            () ->
                rankine.support.ffi.NativeLibrary.open(
                        List.of("libmetis.so.5", System.mapLibraryName("metis")))
                    .map(found -> found.name()));
    try {
      return name.map(file -> new Metis(NativeLibrary.getInstance(file)));
    } catch (UnsatisfiedLinkError e) {
      if (named.isEmpty()) {
        return Optional.empty();
      }
      throw new BadInputException(
          "RANKINE_METIS names "
              + named.get()
              + ", which does not load as METIS 5. Give the path of libmetis.so, or unset it.",
          e);
    }
  }

  /** Each of those zones' part. One part, or parts of under two zones, are cut along their list. */
  int[] partition(RefinedMesh mesh, long[] zones, int parts) {
    return suits(zones.length, parts)
        ? partition(mesh.neighbours(zones), mesh.facesPerZone(), parts)
        : alongList(zones.length, parts);
  }

  static boolean suits(int zones, int parts) {
    return parts > 1 && zones >= 2L * parts;
  }

  static int[] alongList(int zones, int parts) {
    return IntStream.range(0, zones).map(i -> (int) ((long) i * parts / zones)).toArray();
  }

  /**
   * Each vertex's part, by recursive bisection, which balances best.
   *
   * @param neighbours {@code degree} neighbours for each vertex, -1 where one is missing
   */
  int[] partition(int[] neighbours, int degree, int parts) {
    int vertices = neighbours.length / degree;
    int[] starts = new int[vertices + 1];
    for (int k = 0; k < neighbours.length; k++) {
      starts[k / degree + 1] =
          Math.max(starts[k / degree], starts[k / degree + 1]) + (neighbours[k] < 0 ? 0 : 1);
    }
    Memory result = indices(new int[vertices]);
    Object[] arguments = {
      indices(vertices),
      indices(1),
      indices(starts),
      indices(Arrays.stream(neighbours).filter(other -> other >= 0).toArray()),
      null,
      null,
      null,
      indices(parts),
      null,
      null,
      null,
      indices(0),
      result
    };
    int status = library.getFunction("METIS_PartGraphRecursive").invokeInt(arguments);
    if (status != OK) {
      throw new RunFailedException(
          "METIS failed with status " + status + ". Try a Cartesian split with -c.");
    }
    return indexBytes == Integer.BYTES
        ? result.getIntArray(0, vertices)
        : Arrays.stream(result.getLongArray(0, vertices)).mapToInt(Math::toIntExact).toArray();
  }

  private Memory indices(int... values) {
    Memory memory = new Memory((values.length + 1L) * indexBytes);
    if (indexBytes == Integer.BYTES) {
      memory.write(0, values, 0, values.length);
    } else {
      memory.write(0, Arrays.stream(values).asLongStream().toArray(), 0, values.length);
    }
    return memory;
  }
}
