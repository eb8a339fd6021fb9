package rankine.io.checkpoint;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.device.cpu.loop.CpuArray;
import rankine.hydro.Clock;
import rankine.hydro.Composition;
import rankine.hydro.RemapLedger;
import rankine.hydro.Simulation;
import rankine.hydro.Work;
import rankine.hydro.lagrange.Remapper;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.ZoneData;
import rankine.io.OutputFiles;
import rankine.support.BadInputException;

/**
 * All that a checkpoint holds beside the fields. docs/reference/output.md gives the format.
 *
 * @param clock as it stood after an accepted step
 * @param ranks of the run that wrote it
 * @param options values as they would be typed, by the flags' long names
 * @param mesh the bytes of the mesh file; none for a generated box
 */
public record Checkpoint(Clock clock, int ranks, Map<String, String> options, byte[] mesh) {
  private static final String RUN = "run";
  private static final String MESH = "mesh";

  /** The section {@link #RUN} as it is read. A number that a run leaves out is 0. */
  private record Run(
      long step,
      long attempts,
      double time,
      double dt,
      int ranks,
      double boundaryWork,
      double gravityWork,
      double heating,
      double remapPotentialChange,
      double remapTime,
      double remapMassGained,
      Map<String, String> options) {
    static Run read(SectionReader reader) throws IOException {
      try {
        JsonObject run =
            JsonParser.parseString(new String(reader.single(RUN), StandardCharsets.UTF_8))
                .getAsJsonObject();
        for (String key : List.of("step", "attempts", "time", "dt", "options", "ranks")) {
          if (!run.has(key) || run.get(key).isJsonNull()) {
            throw new IOException("it is damaged: section 'run' lacks '" + key + "'");
          }
        }
        return new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .create()
            .fromJson(run, Run.class);
      } catch (JsonParseException | IllegalStateException | NumberFormatException e) {
        throw new IOException("it is damaged: section 'run' is not valid", e);
      }
    }

    Clock clock() {
      return new Clock(step, attempts, time, dt);
    }
  }

  /** The bytes of an optional section, if the file has it. */
  public static Optional<byte[]> section(Path file, String name) {
    try (SectionReader reader = new SectionReader(file)) {
      return reader.has(name) ? Optional.of(reader.single(name)) : Optional.empty();
    } catch (IOException e) {
      throw refusal(file, OutputFiles.reason(e));
    }
  }

  /** The doubles of an optional section; none if the file lacks it. */
  public static double[] numbers(Path file, String name) {
    ByteBuffer bytes =
        ByteBuffer.wrap(section(file, name).orElse(new byte[0])).order(ByteOrder.LITTLE_ENDIAN);
    return DoubleStream.generate(bytes::getDouble).limit(bytes.capacity() / Double.BYTES).toArray();
  }

  /** A section of doubles. */
  public static byte[] bytes(DoubleStream numbers) {
    double[] all = numbers.toArray();
    ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * all.length);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().put(all);
    return bytes.array();
  }

  /**
   * Writes this, the simulation's state, its lineage, and more optional sections by their names.
   * Collective; only rank 0 needs their bytes, and the mesh's.
   */
  public void write(
      Communicator comm,
      Path file,
      Simulation simulation,
      Lineage lineage,
      Map<String, byte[]> more) {
    JsonObject run = new JsonObject();
    run.addProperty("step", clock.step());
    run.addProperty("attempts", clock.attempts());
    run.addProperty("time", clock.time());
    run.addProperty("dt", clock.dt());
    run.addProperty("ranks", ranks);
    if (!simulation.work().equals(Work.NONE)) {
      run.addProperty("boundary_work", simulation.work().boundaries());
      run.addProperty("gravity_work", simulation.work().gravity());
      run.addProperty("heating", simulation.work().heating());
    }

    simulation
        .composition()
        .map(Composition::ledger)
        .ifPresent(
            ledger -> {
              run.addProperty("remap_potential_change", ledger.potentialChange());
              run.addProperty("remap_time", ledger.time());
              run.addProperty("remap_mass_gained", ledger.mass());
            });

    JsonObject flags = new JsonObject();
    new TreeMap<>(options).forEach(flags::addProperty);
    run.add("options", flags);
    List<SectionWriter.Share> shares = new ArrayList<>();
    shares.add(
        SectionWriter.Share.single(
            comm, RUN, run.toString().getBytes(StandardCharsets.UTF_8), true));
    shares.add(SectionWriter.Share.single(comm, MESH, mesh, true));
    shares.add(SectionWriter.Share.single(comm, Lineage.SECTION, lineage.bytes(), false));
    new TreeMap<>(more)
        .forEach((name, bytes) -> shares.add(SectionWriter.Share.single(comm, name, bytes, false)));
    StateSections state = new StateSections(simulation.spaces(), simulation.readOnlyState());
    shares.addAll(state.shares(comm, simulation.readout().registry().stored()));
    SectionWriter.write(comm, file, shares);
  }

  /** Reads all but the fields. */
  public static Checkpoint read(Path file) {
    try (SectionReader reader = new SectionReader(file)) {

      for (Section section : reader.sections()) {
        String name = section.name();
        if (section.required()
            && !name.equals(RUN)
            && !name.equals(MESH)
            && !StateSections.knows(name)) {
          throw new IOException("its section '" + name + "' needs a later release of Rankine");
        }
      }
      Run run = Run.read(reader);
      return new Checkpoint(run.clock(), run.ranks, run.options, reader.single(MESH));
    } catch (IOException e) {
      throw refusal(file, OutputFiles.reason(e));
    }
  }

  /**
   * Puts the file's fields and clock into a simulation built from its options. That may add a
   * remap, which then comes before the first step, but not drop one. Collective.
   */
  public void restore(Communicator comm, Path file, Simulation simulation) {
    List<RemapLedger> soFar = new ArrayList<>();
    Optional<String> complaint =
        OutputFiles.attempt(comm, () -> load(file, simulation).ifPresent(soFar::add));
    if (complaint.isPresent()) {
      throw refusal(file, complaint.get());
    }
    simulation
        .composition()
        .ifPresent(mixed -> mixed.resume(soFar.isEmpty() ? RemapLedger.NONE : soFar.getFirst()));
    if (soFar.isEmpty() && clock.step() > 0) {
      simulation.composition().ifPresent(Composition::remapFirst);
    }
    simulation.resume(clock);
  }

  /** Returns what the remaps so far have done, if the run had any. */
  private Optional<RemapLedger> load(Path file, Simulation simulation) throws IOException {
    try (SectionReader reader = new SectionReader(file)) {
      Run run = Run.read(reader);
      if (!run.clock().equals(clock) || !run.options.equals(options)) {
        throw new IOException("another run has just replaced it");
      }
      boolean mixed = reader.has(Remapper.MASSES);
      if (mixed && simulation.composition().isEmpty()) {
        throw new IOException("its zones are mixed, and this run has no remap");
      }
      StateSections state = new StateSections(simulation.spaces(), simulation.state());
      if (reader.has(StateSections.FRACTIONS)) {
        convertMixedGases(reader, state, simulation);
      } else {
        state.load(
            reader,
            simulation.readout().registry().stored().stream()
                .filter(data -> mixed || data.name().startsWith(FieldRegistry.VARIABLE))
                .toList());
      }
      simulation.resumeWork(new Work(run.boundaryWork, run.gravityWork, run.heating));
      return Optional.of(
              new RemapLedger(run.remapTime, run.remapPotentialChange, run.remapMassGained))
          .filter(_ -> mixed);
    }
  }

  /**
   * Release 0.1.0 kept its mixed zones as polynomials, and no material had an energy of its own.
   */
  private static void convertMixedGases(
      SectionReader reader, StateSections state, Simulation simulation) throws IOException {
    Composition composition = simulation.composition().orElseThrow();
    int perZone = composition.fractionData().perZone();
    long length = simulation.spaces().batching().length(simulation.spaces().zoneCount(), perZone);
    List<ZoneData> old =
        Stream.of(StateSections.FRACTIONS, StateSections.DENSITIES)
            .map(name -> ZoneData.of(name, new CpuArray(length), perZone))
            .toList();
    Stream<ZoneData> kept =
        simulation.readout().registry().stored().stream().filter(data -> reader.has(data.name()));
    state.load(reader, Stream.concat(kept, old.stream()).toList());
    composition.convert(old.getFirst().read(), old.getLast().read());
  }

  public static BadInputException refusal(Path file, String cause) {
    return new BadInputException(
        "cannot restart from %s: %s. Give --restart another checkpoint, or start the run anew.",
        file, cause);
  }
}
