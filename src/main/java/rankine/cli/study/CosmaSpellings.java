package rankine.cli.study;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.support.BadInputException;
import rankine.support.host.Host;

/** What COSMA's miniapps take, and {@code rankine gemm} spells in another way. */
final class CosmaSpellings {
  private static final String MEMORY = "COSMA_CPU_MAX_MEMORY";

  private static final List<Setting<String>> BLOCKS =
      Stream.of("a", "b", "c")
          .map(
              operand -> pair("--block_" + operand, "--block-cyclic; the three blocks must agree."))
          .toList();
  private static final Setting<String> GRID = pair("-p --p_grid", "--block-cyclic on that --grid.");
  private static final Setting<String> ALGORITHM =
      Setting.choice(
          "--algorithm", "cosma scalapack", "--backend, with --block-cyclic; one in each run.");

  static final Study.Spellings ALL =
      new Study.Spellings(
          Stream.<Setting<?>>concat(BLOCKS.stream(), Stream.of(GRID, ALGORITHM)).toList(),
          CosmaSpellings::meaning,
          List.of());

  private CosmaSpellings() {}

  private static Setting<String> pair(String names, String help) {
    Function<String, String> two =
        Setting.only(
            text -> text.matches("[1-9]\\d{0,8},[1-9]\\d{0,8}"),
            "two whole numbers from 1, as in 2,4");
    return Setting.of(names, "ROWS,COLUMNS", "", two.andThen(text -> text.replace(',', 'x')), help);
  }

  private static Options meaning(Options given) {
    Options options = given;
    for (Setting<String> block : BLOCKS) {
      if (given.has(block)) {
        options = Study.Spellings.set(options, block, GemmFlags.CYCLIC, given.get(block));
      }
    }
    if (given.has(GRID)) {
      options = Study.Spellings.set(options, GRID, GemmFlags.GRID, given.get(GRID));
    }
    if (given.has(ALGORITHM)) {
      String backend = given.get(ALGORITHM).replace("cosma", "rankine");
      options = Study.Spellings.set(options, ALGORITHM, GemmFlags.BACKEND, backend);
    }
    // Only the driver of ScaLAPACK's layout has these flags.
    return (given.has(GRID) || given.has(ALGORITHM)) && !options.has(GemmFlags.CYCLIC)
        ? options.with(GemmFlags.CYCLIC, "")
        : options;
  }

  /**
   * The limit on host memory that COSMA's variable sets, as --max-memory would spell it; empty for
   * none. All ranks must plan alike, so they take rank 0's. Collective.
   */
  static String memoryLimit(Communicator comm) {
    String megabytes = comm.allGather(Host.variable(MEMORY).orElse("").strip()).getFirst();
    if (!megabytes.matches("\\d{0,12}")) {
      throw new BadInputException(
          "%s is '%s', but must be a whole number of MB. Correct or unset it.", MEMORY, megabytes);
    }
    return megabytes.isEmpty() ? "" : megabytes + "M";
  }
}
