package rankine.comm.mpi;

import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.host.Host;

/**
 * Open MPI's Java bindings, loaded by name at run time: mpi.jar belongs to one build of Open MPI,
 * so Rankine can neither ship it nor need it to compile.
 */
final class MpiBindings {
  static final String JAR_VARIABLE = "RANKINE_MPI_JAR";
  static final String FOLDER_VARIABLE = "RANKINE_MPI_LIB";

  private static final String NATIVE_HALF = System.mapLibraryName("mpi_java");

  private final Path jar;
  private final ClassLoader loader;

  private MpiBindings(Path jar, Path nativeHalf) {
    this.jar = jar;
    try {
      loader =
          new URLClassLoader(
              new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected String findLibrary(String name) {
              return nativeHalf.toAbsolutePath().toString();
            }
          };
    } catch (MalformedURLException e) {
      throw new BadInputException("cannot open " + jar, e);
    }
  }

  /**
   * The bindings of that very library, if it has both halves.
   *
   * @throws BadInputException if a variable names a half that is not there
   */
  static Optional<MpiBindings> of(MpiLibrary library) {
    if (library.abi() != MpiAbi.OPEN_MPI) {
      return Optional.empty();
    }
    Path file = library.file();
    Optional<Path> jar =
        half(
            Host.variable(JAR_VARIABLE),
            List.of(file.resolveSibling("mpi.jar"), Host.cacheFolder().resolve("mpi.jar")));
    Optional<Path> nativeHalf =
        half(
            Host.variable(FOLDER_VARIABLE).map(folder -> folder + "/" + NATIVE_HALF),
            List.of(file.resolveSibling(NATIVE_HALF)));
    return jar.isPresent() && nativeHalf.isPresent()
        ? Optional.of(new MpiBindings(jar.get(), nativeHalf.get()))
        : Optional.empty();
  }

  private static Optional<Path> half(Optional<String> named, List<Path> usual) {
    for (Path file : named.isPresent() ? List.of(Path.of(named.get())) : usual) {
      if (Files.isRegularFile(file) && Files.isReadable(file)) {
        return Optional.of(file);
      }
    }
    if (named.isPresent()) {
      throw new BadInputException(
          "cannot read %s. Unset %s and %s, as Open MPI's Java bindings are optional, or run scripts/install-native.sh.",
          named.get(), JAR_VARIABLE, FOLDER_VARIABLE);
    }
    return Optional.empty();
  }

  Path jar() {
    return jar;
  }

  private Class<?> type(String name) {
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
  private Method method(String type, String name, int arity) {

    for (Method method : type(type).getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arity) {

        return method;
      }
    }
    throw new BadInputException("the jar has no " + type + "." + name);
  }

  /** A null or void result comes back as {@code false}. */
  Object call(String type, String name, @Nullable Object target, Object... arguments) {
    try {
      Object result = method(type, name, arguments.length).invoke(target, arguments);
      return Objects.requireNonNullElse(result, false);
    } catch (ReflectiveOperationException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new RunFailedException("MPI's " + name + " failed: " + cause, e);
    }
  }
}
