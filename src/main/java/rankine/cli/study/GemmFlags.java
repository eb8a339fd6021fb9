package rankine.cli.study;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import rankine.cli.flags.Flags;
import rankine.device.Precision;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.linalg.dense.BlockCyclic;
import rankine.linalg.dense.ByteCounts;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Resources;
import rankine.linalg.dense.Strategy;
import rankine.linalg.dense.Triple;
import rankine.support.BadInputException;

/** The flags of {@code rankine gemm}, and what they ask for. */
final class GemmFlags {
  static final Setting<Long> M = size("-m", "Rows of op(A) and C.");
  static final Setting<Long> N = size("-n", "Columns of op(B) and C.");
  static final Setting<Long> K = size("-k", "Columns of op(A) and rows of op(B).");
  static final Setting<Integer> REPETITIONS =
      Setting.integer(
              "-r --repetitions",
              3,
              1,
              Study.MOST_RUNS,
              "Timed products, after a first one that allocates.")
          .also("--n_rep");
  static final Setting<String> TYPE =
      Setting.choice("-t --type", "double float", "double or float.");
  static final Setting<String> STEPS =
      checked(
          "-s --steps",
          "LIST",
          Strategy::parse,
          "Force steps, as in pm2,sm2,pk2: parallel or sequential, the axis, the parts. The planner chooses a kind that is not named.");
  static final Setting<String> TRANSPOSE =
      Setting.choice(
          "--transpose",
          "NN NT TN TT NC CN CC TC CT",
          "For A and for B: N as stored, T or C transposed.");
  static final Setting<Double> ALPHA =
      Setting.real("--alpha", "1", _ -> true, "that is finite", "The factor of the product.");
  static final Setting<Double> BETA =
      Setting.real("--beta", "0", _ -> true, "that is finite", "The factor of the old C.");
  static final Setting<String> CYCLIC =
      checked(
          "--block-cyclic",
          "[BLOCK]",
          text -> pair(text, 1),
          "Keep the operands in ScaLAPACK's layout, with blocks such as 64 or 64x32 (128 if none is given).");
  static final Setting<String> GRID =
      checked(
          "--grid",
          "ROWSxCOLUMNS",
          text -> pair(text, 1),
          "The block-cyclic grid. Default: the squarest.");
  static final Setting<String> MEMORY =
      checked(
          "--max-memory",
          "SIZE",
          text -> budget(text, 0),
          "Host memory for each rank, operands included: 800M, 2G, or 1.5x for that multiple of the operands' share. Default: COSMA_CPU_MAX_MEMORY, or what is free.");
  static final Setting<String> DEVICE_MEMORY =
      checked("--max-device-memory", "SIZE", text -> budget(text, 0), "The same on the GPU.");
  static final Setting<String> KERNEL =
      Setting.choice(
          "--kernel",
          "auto blas vector",
          "On the CPU: blas, vector (the Vector API), or auto for OpenBLAS if it is installed.");
  static final Setting<String> BACKEND =
      Setting.choice(
          "--backend",
          "rankine scalapack cublas",
          "rankine, or for comparison scalapack (pdgemm) or cublas (one bare call on one GPU).");
  static final Setting<Boolean> TEST =
      Setting.toggle(
          "--test",
          "",
          false,
          "Check against an independent product; the exit status is 1 if it differs.");

  static final List<Setting<?>> ALL =
      List.of(
          M,
          N,
          K,
          REPETITIONS,
          TYPE,
          STEPS,
          TRANSPOSE,
          ALPHA,
          BETA,
          CYCLIC,
          GRID,
          MEMORY,
          DEVICE_MEMORY,
          KERNEL,
          BACKEND,
          TEST,
          Flags.DRY_RUN,
          Flags.RANKS,
          Flags.LANES);

  private static final int BLOCK = 128;

  private GemmFlags() {}

  private static Setting<Long> size(String name, String help) {
    return Setting.of(name, "N", "1000", text -> Setting.wholeNumber(text, 0, 1L << 56), help)
        .also("-" + name + "_dim");
  }

  /** A flag that is kept as typed, once a parser has accepted it. */
  private static Setting<String> checked(
      String names, String label, Consumer<String> parser, String help) {
    return Setting.of(
        names,
        label,
        "",
        text -> {
          parser.accept(text);
          return text;
        },
        help);
  }

  private static int[] pair(String text, int fallback) {
    if (!text.matches("([1-9]\\d{0,8}(x[1-9]\\d{0,8})?)?")) {
      throw new IllegalArgumentException("a whole number from 1, or two as in 2x4");
    }
    String[] parts = text.split("x", -1);
    return text.isEmpty()
        ? new int[] {fallback, fallback}
        : new int[] {Integer.parseInt(parts[0]), Integer.parseInt(parts[parts.length - 1])};
  }

  /**
   * The bytes that a text allows, given the operands' bytes on each rank; an empty text sets no
   * limit.
   */
  static long budget(String text, double share) {
    if (text.matches("\\d+(\\.\\d+)?x")) {
      return (long) (Double.parseDouble(text.substring(0, text.length() - 1)) * share);
    }
    String expected = "a size such as 800M or 2G, or a multiple of the operands such as 1.5x";
    return text.isEmpty()
        ? Resources.UNLIMITED
        : ByteCounts.parse(text).orElseThrow(() -> new IllegalArgumentException(expected));
  }

  static GemmProblem problem(Options options) {
    String transpose = options.get(TRANSPOSE);
    return new GemmProblem(
        new Triple(options.get(M), options.get(N), options.get(K)),
        !transpose.startsWith("N"),
        !transpose.endsWith("N"),
        Precision.valueOf(options.get(TYPE).toUpperCase(Locale.ROOT)));
  }

  static BlockCyclic layout(Options options, int ranks) {
    int[] block = pair(options.get(CYCLIC), BLOCK);
    int[] grid = pair(options.get(GRID), 1);
    return options.has(GRID)
        ? new BlockCyclic(block[0], block[1], grid[0], grid[1])
        : BlockCyclic.onSquarestGrid(block[0], block[1], ranks);
  }

  /** Refuses flags that would have no effect beside the others. */
  static void checkTogether(Options options) {
    String backend = options.get(BACKEND);
    boolean dry = options.get(Flags.DRY_RUN);
    boolean gpu = Flags.usesGpu(options);
    refuse(options, !dry, "without --dry-run", Flags.RANKS);
    refuse(options, dry, "with --dry-run", TEST);
    refuse(options, !gpu, "without -d cuda", DEVICE_MEMORY);
    refuse(options, options.has(Flags.RANKS) && !gpu, "without -d cuda", Flags.TRANSPORT);
    refuse(options, gpu, "with -d cuda", KERNEL);
    refuse(
        options,
        !options.has(CYCLIC) && !backend.equals("scalapack"),
        "without --block-cyclic",
        GRID);
    refuse(
        options,
        !backend.equals("rankine"),
        "with --backend " + backend,
        STEPS,
        MEMORY,
        DEVICE_MEMORY,
        KERNEL,
        Flags.DRY_RUN);
    if (!backend.equals("rankine") && gpu != backend.equals("cublas")) {
      throw new BadInputException(
          "--backend %s does not run on this device. Use -d %s", backend, gpu ? "cpu." : "cuda.");
    }
    if (options.get(TYPE).equals("float")
        && Math.max(Math.abs(options.get(ALPHA)), Math.abs(options.get(BETA))) > Float.MAX_VALUE) {
      throw new BadInputException(
          "--alpha or --beta is too large for a float. Lower it, or use -t double.");
    }
  }

  private static void refuse(
      Options options, boolean applies, String circumstance, Setting<?>... flags) {
    if (applies) {
      Flags.refuse(
          options, List.of(flags), "has no effect " + circumstance + ". Change one of the two.");
    }
  }
}
