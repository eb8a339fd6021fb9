package rankine.cli.mesh;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import rankine.cli.files.FileUses;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Parser;
import rankine.cli.flags.TypedPath;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.Claims;
import rankine.io.OutputFiles;
import rankine.io.mesh.MeshFile;
import rankine.io.mesh.MeshReader;
import rankine.io.mesh.MeshUse;
import rankine.io.mesh.export.MeshExport;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.partition.Metis;
import rankine.mesh.partition.WholePartition;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.BadInputException;
import rankine.support.Text;

/** {@code rankine mesh FILE}: describes a mesh, and refines, partitions and converts it. */
public record MeshCommand(Options options, MeshFile file, Console console) {
  private static final Setting<String> FILE =
      Setting.text("-m --mesh", "FILE", "", "The same as FILE.");
  private static final Setting<Integer> REFINE =
      Setting.integer(
          "-r -rs --refine", 0, 0, 60, "Uniform refinements; they follow curved zones.");
  private static final Setting<Integer> PARTS =
      Setting.integer(
          "--parts", 1, 1, Integer.MAX_VALUE, "Partition the refined mesh into N parts.");
  private static final Setting<String> OUTPUT =
      Setting.of(
          "-o --output",
          "FILE",
          "",
          Setting.only(
              name -> name.isEmpty() || MeshExport.canWrite(name),
              "a name that ends in .mesh, .msh or .vtu, with or without .gz"),
          "Write the result: .mesh for MFEM, .msh for Gmsh or .vtu for VTK; add .gz to compress it.");

  private static final Setting<Boolean> SPLIT =
      Setting.toggle(
          "--split",
          "",
          false,
          "Split triangles into quadrilaterals, or tetrahedra into hexahedra.");

  /** An upper estimate for writing or partitioning, for each node of each zone. */
  private static final int BYTES_PER_NODE = 48;

  public static void run(List<String> arguments, Communicator comm, Console console) {
    new Parser(
            "rankine mesh FILE [flags]",
            "Reports a mesh's zones, bounds, boundary tags and quality; refines, partitions and converts it.%n",
            List.of(FILE, SPLIT, REFINE, PARTS, OUTPUT, Flags.OVERWRITE))
        .withOperands("0..*")
        .run(arguments, console, (options, files) -> run(withFile(options, files), comm, console));
  }

  private static Options withFile(Options options, List<String> operands) {
    if (operands.size() + (options.has(FILE) ? 1 : 0) > 1) {
      throw new BadInputException(
          "mesh reads one file, but was given more. To write one, put -o before its name.");
    }
    return operands.isEmpty() ? options : options.with(FILE, operands.getFirst());
  }

  private static void run(Options options, Communicator comm, Console console) {
    Path path =
        TypedPath.required(
            options, FILE, "mesh needs a file, as in: rankine mesh meshes/notch.msh");
    Path output = TypedPath.of(options, OUTPUT).orElse(null);
    if (output != null) {
      new FileUses()
          .reads("the mesh", path)
          .writes(OUTPUT.name(), output)
          .writes(OUTPUT.name(), MeshExport.parts(output))
          .refuseClashes(comm);
      OutputFiles.prepare(comm, OUTPUT.name(), output);
    }
    MeshUse use = MeshUse.walls(options.get(SPLIT), 0);
    MeshFile file = MeshReader.open(path.toString(), MeshReader.content(path), use, console);
    if (comm.rank() == 0) {
      new MeshReport(file, console).print();
      new MeshCommand(options, file, console).transform();
    }
  }

  private void transform() {
    int levels = options.get(REFINE);
    MeshPlan plan = new MeshPlan(file.mesh(), levels, 0, new Partitioning.Graph());
    if (levels > 0) {
      console.say(
          "Refined %s: %s zones, %s vertices",
          Text.count(levels, "time"), plan.zones(), plan.distinctNodes(1));
    }
    Optional<Path> output = TypedPath.of(options, OUTPUT);
    if (output.isEmpty() && !options.has(PARTS)) {
      return;
    }
    double nodes = plan.zones().doubleValue() * file.shape().nodeCount(file.order());
    if (3 * nodes > Integer.MAX_VALUE
        || nodes * BYTES_PER_NODE > (double) Runtime.getRuntime().maxMemory()) {
      throw new BadInputException(
          plan.zones()
              + " zones are too many to write or partition in one process. Refine less; the solver refines in parallel, with -rp.");
    }
    Optional<WholePartition> partition =
        options.has(PARTS)
            ? Optional.of(partition(new RefinedMesh(file.mesh(), levels)))
            : Optional.empty();
    output.ifPresent(path -> write(new MeshExport(file, levels, partition), path));
  }

  private void write(MeshExport export, Path path) {
    Claims claims = new Claims(new SingleProcess(), console, options.get(Flags.OVERWRITE));
    claims.survey(
        backups -> {
          backups.replaced(path);
          backups.displaced(MeshExport.parts(path));
        });
    claims.makeWay();
    export.write(path).forEach(written -> console.say("Wrote " + written));
    if (!file.mesh().periods().isEmpty()) {
      console.warn(
          "%s has the mesh cut open at its periodic seams. If they lie across the axes, --periodic joins them again.",
          path);
    }
  }

  private WholePartition partition(RefinedMesh mesh) {
    int parts = options.get(PARTS);
    if (parts > mesh.zoneCount()) {
      throw new BadInputException(
          "--parts %s is more than the %s. Ask for fewer, or refine with -r.",
          parts, Text.count(mesh.zoneCount(), "zone"));
    }
    WholePartition partition = WholePartition.of(mesh, parts, Metis.find());
    IntSummaryStatistics sizes = Arrays.stream(partition.sizes()).summaryStatistics();
    console.say(
        "Partition (%s): %s of %d to %d zones, %s cut",
        partition.method(),
        Text.count(parts, "part"),
        sizes.getMin(),
        sizes.getMax(),
        Text.count(partition.cutFaces(), "face"));
    return partition;
  }
}
