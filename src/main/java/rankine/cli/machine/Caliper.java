package rankine.cli.machine;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.comm.mpi.MpiClient;
import rankine.hydro.Clock;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.hydro.lagrange.Region;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.ffi.CFunction;
import rankine.support.ffi.NativeLibrary;
import rankine.support.host.Host;

/**
 * Marks Laghos's regions for LLNL's profiler Caliper, if CALI_CONFIG asks for a profile. Caliper
 * would read that variable itself, but would then write only at the process's exit, when MPI is
 * gone. So its ConfigManager is driven from here.
 */
public final class Caliper implements Region.Profiler, Observer {
  private static final String CONFIG = "CALI_CONFIG";
  private static final String LIBRARY = "RANKINE_CALIPER";
  private static final String LOOP = "timestep loop";

  /**
   * Room for a cali_ConfigManager or a cali_SHROUD_array; the third word of the last is its text.
   */
  private static final int STRUCT_WORDS = 16;

  private final NativeLibrary library;
  private final Arena arena = Arena.ofAuto();
  private final MemorySegment manager = arena.allocate(ValueLayout.JAVA_LONG, STRUCT_WORDS);
  private final Map<Region, MemorySegment> labels = new EnumMap<>(Region.class);
  private final CFunction beginRegion;
  private final CFunction endRegion;
  private long iteration;

  private Caliper(NativeLibrary library, String config, boolean partialAssembly) {
    this.library = library;
    beginRegion = library.function("cali_begin_region");
    endRegion = library.function("cali_end_region");
    for (Region region : Region.values()) {
      labels.put(region, arena.allocateFrom(region.label(partialAssembly)));
    }
    library.call("cali_config_set", "CALI_CALIPER_ATTRIBUTE_DEFAULT_SCOPE", "process");
    library.call("cali_init");
    // Caliper's destructor crashes on a thread that it has not met, and the JVM exits on such a
    // one.
    CFunction.standard("__cxa_atexit").call(library.function("cali_init").address(), 0, 0);
    library.call("cali_ConfigManager_new", manager);
    library.call("cali_ConfigManager_add", manager, config);
    if ((byte) library.call("cali_ConfigManager_error", manager) != 0) {
      MemorySegment message = arena.allocate(ValueLayout.JAVA_LONG, STRUCT_WORDS);
      library.call("cali_ConfigManager_error_msg_bufferify", manager, message);
      long text = message.getAtIndex(ValueLayout.JAVA_LONG, 2);
      throw new BadInputException(
          "Caliper refuses %s (%s). Correct it, or unset it.",
          CONFIG, text == 0 ? config : CFunction.text(text).strip());
    }
    library.call("cali_ConfigManager_start", manager);
    beginRegion.call("main");
  }

  /** Starts the profile that rank 0's variable asks for, if it asks for one. Collective. */
  public static Optional<Caliper> start(
      Communicator comm, boolean partialAssembly, Notices notices) {
    Optional<String> config =
        comm.firstMessage(comm.rank() == 0 ? Host.variable(CONFIG).orElse("") : "");
    if (config.isEmpty()) {
      return Optional.empty();
    }
    List<String> names =
        Host.variable(LIBRARY).map(List::of).orElse(List.of("libcaliper.so.2", "libcaliper.so"));
    Optional<NativeLibrary> library =
        MpiClient.openTool("Caliper", names, "cali_begin_region", CONFIG);
    Optional<String> lack =
        comm.firstMessage(
            library.isPresent() ? "" : names.getFirst() + " did not load on " + Host.name());
    if (lack.isPresent()) {
      notices.warn(
          "%s is set, but %s, so no profile is made. Add Caliper's folder to LD_LIBRARY_PATH, or set %s to its library.",
          CONFIG, lack.get(), LIBRARY);
      return Optional.empty();
    }
    if (comm.size() > 1 && !library.orElseThrow().has("MPI_Init")) {
      throw new BadInputException(
          "this Caliper was built without MPI, so the ranks' profiles would overwrite each other. Use one built with MPI, or unset %s.",
          CONFIG);
    }
    return Optional.of(new Caliper(library.orElseThrow(), config.get(), partialAssembly));
  }

  /** Begins the loop over the steps, and its first attempt. */
  public void beginLoop(Clock clock) {
    library.call("cali_begin_string_byname", "loop", LOOP);
    iteration = library.function("cali_make_loop_iteration_attribute").call(LOOP);
    library.call("cali_begin_int", iteration, clock.step() + 1);
    Region.profileWith(this);
  }

  @Override
  public void attempted(Simulation simulation, boolean accepted, boolean last) {
    if (!last) {
      library.call("cali_end", iteration);
      library.call("cali_begin_int", iteration, simulation.clock().step() + 1);
    }
  }

  public void endLoop() {
    Region.profileWith(null);
    library.call("cali_end", iteration);
    library.call("cali_end_byname", "loop");
  }

  @Override
  public void begin(Region region) {
    beginRegion.callWords(Objects.requireNonNull(labels.get(region)).address(), 0, 0, 0, 0, 0, 0);
  }

  @Override
  public void end(Region region) {
    endRegion.callWords(Objects.requireNonNull(labels.get(region)).address(), 0, 0, 0, 0, 0, 0);
  }

  /** Writes the profile, with these values as its metadata. Collective. */
  public void finish(Map<String, Object> metadata) {
    MethodHandle setReal =
        library.function(
            "cali_set_global_double_byname",
            FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.JAVA_DOUBLE));
    metadata.forEach(
        (name, value) -> {
          switch (value) {
            case Boolean on -> library.call("cali_set_global_int_byname", name, on ? 1 : 0);
            case Integer number -> library.call("cali_set_global_int_byname", name, number);
            case Double real -> NativeLibrary.invoke(setReal, arena.allocateFrom(name), real);
            case Number count when count.longValue() >= 0 ->
                library.call("cali_set_global_uint_byname", name, count.longValue());
            default -> library.call("cali_set_global_string_byname", name, value.toString());
          }
        });
    endRegion.call("main");
    library.call("cali_ConfigManager_flush", manager);
    library.call("cali_ConfigManager_stop", manager);
  }
}
