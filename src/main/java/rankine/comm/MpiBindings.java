package rankine.comm;

import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.support.BadInputException;
import rankine.support.Host;
import rankine.support.NativeLibrary;
import rankine.support.RunFailedException;

/**
 * Open MPI's Java bindings, loaded by name at run time: mpi.jar belongs to one build of Open MPI,
 * so Rankine can neither ship it nor need it to compile.
 */
final class MpiBindings {
  static final String REMEDY =
      "Run scripts/install-native.sh, or set RANKINE_MPI_JAR to your Open MPI's mpi.jar and"
          + " RANKINE_MPI_LIB to the folder of its libmpi_java.so.";

  private static final String LIBRARY = System.mapLibraryName("mpi_java");

  private final ClassLoader loader;
  private final Path library;

  MpiBindings() {
    List<Path> prefixFolders = foldersOfMpirun();
    List<Path> jarFolders = new ArrayList<>(prefixFolders);
    jarFolders.add(Host.cacheFolder());
    Path jar =
        Host.variable("RANKINE_MPI_JAR").map(Path::of).orElseGet(() -> find("mpi.jar", jarFolders));
    if (!Files.isReadable(jar)) {
      throw new BadInputException("cannot read " + jar);
    }
    List<Path> folders = new ArrayList<>(prefixFolders);
    folders.addFirst(jar.toAbsolutePath().resolveSibling(""));
    folders.addAll(pathList("LD_LIBRARY_PATH"));
    for (String system : List.of("x86_64-linux-gnu", "aarch64-linux-gnu", "../lib64/openmpi/lib")) {
      folders.add(Path.of("/usr/lib", system));
    }
    library =
        find(
            LIBRARY,
            Host.variable("RANKINE_MPI_LIB").map(f -> List.of(Path.of(f))).orElse(folders));
    try {
      loader =
          new URLClassLoader(new URL[] {jar.toUri().toURL()}) {
            @Override
            protected String findLibrary(String name) {
              return library.toAbsolutePath().toString();
            }
          };
    } catch (MalformedURLException e) {
      throw new BadInputException("cannot open " + jar, e);
    }
  }

  /** The library folders of the installation whose mpirun is on the PATH. */
  private static List<Path> foldersOfMpirun() {
    for (Path folder : pathList("PATH")) {
      if (Files.isExecutable(folder.resolve("mpirun"))) {
        return List.of(folder.resolveSibling("lib"), folder.resolveSibling("lib64"));
      }
    }
    return List.of();
  }

  private static List<Path> pathList(String variable) {
    return Arrays.stream(Host.variable(variable).orElse("").split(":", -1))
        .filter(folder -> !folder.isEmpty())
        .map(Path::of)
        .toList();
  }

  private static Path find(String file, List<Path> folders) {
    return folders.stream()
        .map(folder -> folder.resolve(file))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElseThrow(() -> new BadInputException(file + " was not found"));
  }

  /** Asks the libmpi that the bindings are linked to whether it was built with CUDA support. */
  boolean isCudaAware() {
    String query = "MPIX_Query_cuda_support";
    return NativeLibrary.open(List.of(library.toAbsolutePath().toString()))
        .filter(mpi -> mpi.has(query) && mpi.call(query) == 1)
        .isPresent();
  }

  Class<?> type(String name) {
    try {
      return Class.forName("mpi." + name, true, loader);
    } catch (ClassNotFoundException e) {
      throw new BadInputException("the jar holds no class mpi." + name, e);
    }
  }

  Object constant(String name) {
    try {
      return type("MPI").getField(name).get(null);
    } catch (ReflectiveOperationException e) {
      throw new BadInputException("the jar has no MPI." + name, e);
    }
  }

  /** The public method of that name and arity, which together identify each one in use. */
  Method method(String type, String name, int arity) {
    return Arrays.stream(type(type).getMethods())
        .filter(method -> method.getName().equals(name) && method.getParameterCount() == arity)
        .findFirst()
        .orElseThrow(() -> new BadInputException("the jar has no " + type + "." + name));
  }

  static Object invoke(Method method, @Nullable Object target, Object... arguments) {
    try {
      return Objects.requireNonNullElse(method.invoke(target, arguments), false);
    } catch (ReflectiveOperationException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new RunFailedException("MPI's " + method.getName() + " failed: " + cause, e);
    }
  }

  /** Calls a method off the hot path; a null or void result comes back as {@code false}. */
  Object call(String type, String name, @Nullable Object target, Object... arguments) {
    return invoke(method(type, name, arguments.length), target, arguments);
  }
}
