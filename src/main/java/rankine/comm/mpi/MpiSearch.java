package rankine.comm.mpi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rankine.comm.Launch;
import rankine.support.BadInputException;
import rankine.support.ffi.NativeLibrary;
import rankine.support.host.Host;

/**
 * Finds the MPI library that belongs to a launcher. Another one would start each process as a job
 * of its own, or abort.
 *
 * @param launcher as {@link Launch} names it, or empty to look for any MPI
 */
public record MpiSearch(Map<String, String> environment, String launcher) {
  static final String VARIABLE = "RANKINE_MPI";

  private static final List<String> OPEN_MPI_FILES = List.of("libmpi.so.40", "libmpi_ibm.so");
  private static final List<String> MPICH_FILES =
      List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so", "libmpich.so");
  private static final List<String> OTHER_FILES = List.of("libmpi.so", "libmpi_abi.so.1");

  /** The programs of an MPI's own that start its ranks on a node. */
  private static final Set<String> DAEMONS =
      Set.of("orterun", "orted", "prte", "prted", "hydra_pmi_proxy", "mpiexec.gforker", "mpispawn");

  /** Variables in which the modules of Open MPI, Intel, Cray and IBM name their installation. */
  private static final List<String> PREFIX_VARIABLES =
      List.of("OPAL_PREFIX", "I_MPI_ROOT", "CRAY_MPICH_DIR", "MPI_ROOT");

  /** Whether the user has named the library, which is then called without Java bindings. */
  boolean isOverridden() {
    return variable(VARIABLE).isPresent();
  }

  /**
   * Loads the first candidate that can serve the launcher.
   *
   * @throws BadInputException with the cause alone
   */
  MpiLibrary open(SignalGuard signals) {
    Optional<String> reason = Optional.empty();
    for (String candidate : candidates()) {
      try {
        NativeLibrary symbols = NativeLibrary.open(candidate);
        signals.restore();
        MpiLibrary library = new MpiLibrary(symbols);
        if (serves(library.isOpenMpi())) {
          return library;
        }
        throw new BadInputException(library.file() + " belongs to another MPI than " + launcher);
      } catch (BadInputException e) {
        reason = reason.isPresent() ? reason : Optional.of(String.valueOf(e.getMessage()));
      }
    }
    throw new BadInputException(reason.orElse(VARIABLE + " names a folder with no libmpi in it"));
  }

  private boolean serves(boolean openMpi) {
    return switch (launcher) {
      case Launch.OPEN_MPIRUN, Launch.JSRUN -> openMpi;
      case Launch.MPIEXEC -> !openMpi;
      default -> true;
    };
  }

  /** Paths that exist, and then bare names for the system's loader. */
  public List<String> candidates() {
    Optional<String> named = variable(VARIABLE);
    if (named.isPresent() && !Files.isDirectory(Path.of(named.get()))) {
      return List.of(named.get());
    }
    List<String> files = new ArrayList<>();
    files.addAll(serves(/* openMpi= */ true) ? OPEN_MPI_FILES : List.of());
    // Debian keeps both MPIs in one folder, and links mpirun to the chosen one's.
    Optional<Path> mpirun = mpirunOnPath();
    boolean hydra = mpirun.isPresent() && mpirun.get().toString().endsWith(".hydra");
    files.addAll(hydra ? 0 : files.size(), serves(/* openMpi= */ false) ? MPICH_FILES : List.of());
    files.addAll(OTHER_FILES);
    List<String> candidates = new ArrayList<>();
    for (Path folder : named.isPresent() ? namedFolders(Path.of(named.get())) : folders(mpirun)) {
      for (String file : files) {
        if (Files.isRegularFile(folder.resolve(file))) {
          candidates.add(folder.resolve(file).toAbsolutePath().toString());
        }
      }
    }
    candidates.addAll(named.isPresent() ? List.of() : files);
    return candidates;
  }

  private static Set<Path> namedFolders(Path folder) {
    Set<Path> folders = new LinkedHashSet<>(List.of(folder));
    addLibraryFolders(folder, folders);
    return folders;
  }

  /** The surest first: what the user names, the launcher's own, the modules', the PATH's. */
  private Set<Path> folders(Optional<Path> mpirun) {
    Set<Path> folders = new LinkedHashSet<>();
    folders.addAll(paths(MpiBindings.FOLDER_VARIABLE));
    // Open MPI 5's mpirun tells; its daemon may belong to a separate installation of PRRTE.
    folders.addAll(paths("OMPI_LIBDIR_LOC"));
    if (launcher.equals(Launch.OPEN_MPIRUN) || launcher.equals(Launch.MPIEXEC)) {
      addInstallation(daemon(), folders);
    }
    for (Path jar : paths(MpiBindings.JAR_VARIABLE)) {
      folders.add(jar.toAbsolutePath().resolveSibling(""));
    }
    for (String variable : PREFIX_VARIABLES) {
      for (Path prefix : paths(variable)) {
        addLibraryFolders(prefix, folders);
      }
    }
    folders.addAll(paths("LD_LIBRARY_PATH"));
    addInstallation(mpirun, folders);
    return folders;
  }

  /** Adds the library folders that go with a program in PREFIX/bin. */
  private static void addInstallation(Optional<Path> program, Set<Path> folders) {
    if (program.isPresent()) {
      addLibraryFolders(program.get().resolveSibling("..").normalize(), folders);
    }
  }

  private static void addLibraryFolders(Path prefix, Set<Path> folders) {
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    // Intel uses lib/release, and Debian a folder for each processor.
    for (String folder :
        List.of("lib", "lib64", "lib/release", "lib/" + processor + "-linux-gnu")) {
      folders.add(prefix.resolve(folder));
    }
  }

  /** The daemon among this process's ancestors. It is there on remote nodes too, unlike a PATH. */
  private static Optional<Path> daemon() {
    for (String process = parent("self"); !process.equals("0"); process = parent(process)) {
      try {
        Path program = Files.readSymbolicLink(Path.of("/proc", process, "exe"));
        if (DAEMONS.contains(String.valueOf(program.getFileName()))) {
          return Optional.of(program);
        }
      } catch (IOException anotherUsers) {
        break;
      }
    }
    return Optional.empty();
  }

  private static String parent(String process) {
    return Host.field(Path.of("/proc", process, "status"), "PPid").orElse("0");
  }

  /** The program itself, past any links. */
  private Optional<Path> mpirunOnPath() {
    for (Path folder : paths("PATH")) {
      try {
        return Optional.of(folder.resolve("mpirun").toRealPath());
      } catch (IOException absent) {
        // A later folder may have it.
      }
    }
    return Optional.empty();
  }

  private Optional<String> variable(String name) {
    String value = environment.getOrDefault(name, "");
    return value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  private List<Path> paths(String variable) {
    List<Path> paths = new ArrayList<>();
    for (String path : variable(variable).orElse("").split(":", -1)) {
      if (!path.isEmpty()) {
        paths.add(Path.of(path));
      }
    }
    return paths;
  }
}
