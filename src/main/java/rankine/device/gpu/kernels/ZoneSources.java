package rankine.device.gpu.kernels;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import rankine.device.gpu.cuda.Kernel;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointField.Space;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.ZoneKernels;
import rankine.device.kernel.ZoneShape;
import rankine.support.Ints;

/** Plans the launch shapes of a {@link FieldProgram}, and specialises the .cu files for them. */
final class ZoneSources {
  static final int FIXED_SHIFT = Integer.numberOfTrailingZeros(Restriction.MAX_GPU_ROWS);

  static final String MASS = "mass";
  static final String FORCE = "force";
  static final String UPDATE = "update";
  static final String LOCAL = "local";
  static final String KRONECKER = "kronecker";

  /**
   * What the 32 arguments of a {@link Kernel} leave for the update's arrays and numbers per run.
   */
  private static final int MOST_ARGUMENTS = 22;

  private final FieldProgram program;
  private final ZoneShape shape;
  private final Map<String, LaunchShape> shapes = new LinkedHashMap<>();

  /** {@code sharedLimit} is the shared memory that a block may have, in bytes. */
  ZoneSources(FieldProgram program, int sharedLimit) {
    this.program = program;
    shape = program.shape();
    int dimension = shape.dimension();
    int nodes = shape.values().columns();
    int l2Dofs = shape.localValues().columns();
    int points = shape.weights().length;
    // A small zone fits one thread's registers; otherwise a thread takes a line.
    int lines = shape.points() <= 16 ? 1 : Ints.power(points, dimension - 1);
    int block = lines == 1 ? 128 : 288;
    int work = dimension * lineScratch(points, nodes);
    // Two lines for each thread let a warp span 32 zones, whose atomic sums then coalesce best.
    boolean halved = dimension == 3 && lines > 1 && lines <= 18;
    int resident = lines == 1 || points > 8 ? 512 : 864;
    shapes.put(
        MASS,
        LaunchShape.of(
            MASS, halved ? Math.ceilDiv(lines, 2) : lines, work, 288, resident, sharedLimit));
    shapes.put(
        FORCE,
        LaunchShape.of(
            FORCE,
            lines,
            work,
            block,
            lines == 1 || points > 8 ? 384 : points > 4 ? 768 : 1024,
            sharedLimit));
    shapes.put(
        LOCAL,
        LaunchShape.of(
            LOCAL,
            lines,
            lineScratch(points, l2Dofs) + Math.max(lines, 32),
            128,
            256,
            sharedLimit));
    planUpdate(sharedLimit);
    planKroneckers(sharedLimit);
  }

  private void planUpdate(int sharedLimit) {
    int dimension = shape.dimension();
    int nodes = shape.values().columns();
    int l2Dofs = shape.localValues().columns();
    int points = shape.weights().length;
    int fields = program.function().continuousComponents();
    int localFields = program.function().read(Space.DISCONTINUOUS).size();
    int rows = dimension > 1 ? points : 1;
    int updateScratch =
        fields * shape.nodes()
            + localFields * shape.l2Dofs()
            + planes() * rows * ((fields * dimension * nodes + localFields * l2Dofs) | 1);
    int planeTasks = Math.max(2, dimension == 2 && points > 4 ? 2 * points : rows * points);
    // With three points for each thread, four zones fill three warps.
    boolean inThirds = planes() == 2 && points == 6;
    int resident = isLong() || inThirds ? 384 : 512;
    shapes.put(
        UPDATE,
        LaunchShape.of(
            UPDATE, inThirds ? 24 : planeTasks, updateScratch, 160, resident, sharedLimit));
  }

  /** Planes of 36 and of 100 points leave threads idle, and in pairs gain 8% and 4% on an H200. */
  private int planes() {
    int points = shape.weights().length;
    return shape.dimension() == 3 && (points == 6 || points == 10) && !isLong() ? 2 : 1;
  }

  /** Whether the point function needs more than 128 registers, as that of a solid does. */
  private boolean isLong() {
    return program.function().program().operationCount() > 560;
  }

  private void planKroneckers(int sharedLimit) {
    int dimension = shape.dimension();
    int nodes = shape.values().columns();
    for (int number = 0; number < program.kroneckers().size(); number++) {
      int tasks = shape.nodes() <= 9 ? 1 : Ints.power(nodes, dimension - 1);
      shapes.put(
          KRONECKER + number,
          LaunchShape.of(
              KRONECKER,
              tasks,
              dimension * lineScratch(nodes, nodes),
              tasks == 1 ? 128 : 288,
              nodes > 4 || tasks == 1 ? 512 : 864,
              sharedLimit));
    }
  }

  /** Lines::SIZE in zones.cuh. */
  private int lineScratch(int rows, int columns) {
    return (shape.dimension() > 1 ? rows | 1 : 1) * (shape.dimension() > 2 ? rows : 1) * columns;
  }

  /** Memory is interleaved so that the narrowest hot kernel still reads whole sectors. */
  int lanes() {
    return Math.min(32, shape(MASS).zones());
  }

  Set<String> names() {
    return shapes.keySet();
  }

  LaunchShape shape(String name) {
    return Objects.requireNonNull(shapes.get(name));
  }

  KernelSource source(PatchShape patch, boolean coupled) {
    return patch.source(definitions(patch.launch(), 1).integer("COUPLED", coupled ? 1 : 0));
  }

  /** The constants that zones.cuh needs. */
  private Definitions definitions(LaunchShape launch, int abreast) {
    return new Definitions()
        .integer("DIM", shape.dimension())
        .integer("N", shape.values().columns())
        .integer("M", shape.localValues().columns())
        .integer("Q", shape.weights().length)
        .integer("LANES", lanes())
        .integer("FIXED_SHIFT", FIXED_SHIFT)
        .integer("Z", launch.zones())
        .integer("T", launch.threads())
        .integer("ABREAST", abreast)
        .integer("SCRATCH", launch.scratch())
        .integer("MIN_BLOCKS", launch.minBlocks())
        .integer("GLOBAL_SCRATCH", launch.globalScratch() ? 1 : 0)
        .matrix("B", shape.values())
        .matrix("G", shape.derivatives())
        .matrix("E", shape.localValues())
        .matrix("C", shape.localToReported())
        .table("WEIGHTS", shape.weights());
  }

  KernelSource source(String name) {
    LaunchShape launch = shape(name);
    // Two neighbours that read the same double from shared memory take one cycle, and not two.
    boolean paired =
        name.equals(UPDATE)
            && launch.zones() > 1
            && launch.zones() <= 8
            && launch.threads() % 2 == 0;
    Definitions definitions = definitions(launch, paired ? 2 : 1);
    String file = name.replaceAll("\\d", "");
    switch (file) {
      case FORCE ->
          definitions
              .integer("STORED", program.storedPerPoint())
              .integer("TERMS", program.function().forceTerms());
      case UPDATE -> definePointFunction(definitions.integer("PLANES", planes()));
      case LOCAL ->
          definitions
              .integer("ITERATION_LIMIT", ZoneKernels.localIterationLimit(shape))
              .real("NEGLIGIBLE_NORM", ZoneKernels.NEGLIGIBLE_NORM);
      case KRONECKER -> {
        FieldProgram.Kronecker operator =
            program.kroneckers().get(Integer.parseInt(name.substring(file.length())));
        definitions
            .matrix("K", operator.factor())
            .integer("SCALE_PER_NODE", operator.scalePerNode() ? 1 : 0);
      }
      default -> {}
    }
    return KernelSource.of(name, definitions, "zones.cuh", file + ".cu");
  }

  private void definePointFunction(Definitions definitions) {
    PointFunction function = program.function();
    if (function.arrays().size() + function.runValues() > MOST_ARGUMENTS) {
      throw new IllegalArgumentException(
          "on a GPU a point function may have "
              + MOST_ARGUMENTS
              + " arrays and numbers per run together. Join some.");
    }
    List<PointField> l2Dofs = function.read(Space.DISCONTINUOUS);
    definitions
        .table("NODE_PLACES", shape.nodePlaces())
        .table("POINT_PLACES", pointPlaces())
        .integer("LONG_FUNCTION", isLong() ? 1 : 0)
        .integer("STORED", function.stored())
        .integer("ARRAYS", function.arrays().size())
        .integer("FIELDS", function.continuousComponents())
        .integer("VALUES", function.readsValues() ? function.continuousComponents() : 0)
        .integer("LOCAL_FIELDS", l2Dofs.size())
        .integer("RUN_VALUES", function.runValues())
        .integer("INPUTS", function.inputs().size())
        .integer("OUTPUTS", function.outputs().size())
        .list("POINT_INPUTS", places(function.read(Space.POINT), function::firstInput))
        .list("ZONE_INPUTS", places(function.read(Space.ZONE), function::firstInput))
        .list("POINT_OUTPUTS", places(function.written(Space.POINT), function::firstOutput))
        .list("ZONE_OUTPUTS", places(function.written(Space.ZONE), function::firstOutput))
        .function("pointFunction", function.program());
  }

  private double[] pointPlaces() {
    double[] places = new double[shape.weights().length];
    for (int k = 0; k < places.length * shape.nodePlaces().length; k++) {
      int node = k / places.length;
      places[k % places.length] +=
          shape.values().at(k % places.length, node) * shape.nodePlaces()[node];
    }
    return places;
  }

  /** For each field: its array, its components, and its first input or output. */
  private List<List<Integer>> places(List<PointField> fields, ToIntFunction<PointField> first) {
    List<PointField> arrays = program.function().arrays();
    return fields.stream()
        .map(field -> List.of(arrays.indexOf(field), field.count(), first.applyAsInt(field)))
        .toList();
  }
}
