package rankine.cli.study;

import java.util.List;
import rankine.cli.flags.Parser;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.support.Text;

/** The flags of QUDA's staggered_dslash_test that {@code rankine dslash} spells in another way. */
final class QudaSpellings {
  private static final Setting<List<String>> EXTENTS =
      Setting.of("--dim", "X Y Z T", "", Text::words, "--xdim, --ydim, --zdim and --tdim at once.");
  private static final Setting<List<String>> SPACE =
      Setting.of(
          "--sdim", "N", "", side -> List.of(side, side, side), "--xdim, --ydim and --zdim.");
  private static final Setting<List<String>> GRID =
      Setting.of(
          "--gridsize", "X Y Z T", "", Text::words, "The ranks along all four axes at once.");
  private static final Setting<String> VERIFY =
      Setting.choice("--verify", "false true 0 1", "true is --check.");

  /**
   * The flags of QUDA's operators, solvers, precisions and test harness, alone or by their first
   * word.
   */
  private static final String LACKING =
      "dagger|anisotropy|kappa|mu|m5|b5|c5|lsdim|flavor|evmax|matpc|laplace3d|pipeline|ngcrkrylov|nrepeat|partition|tolhq"
          + "|(load|save|unit)-gauge|alternative-reliable|reliable-delta|rank-order|[nm]src(-tile)?"
          + "|(mass|epsilon|tol|multishift)(-.+)?"
          + "|(prec|recon|precon|verbosity|maxiter|max-res|clover|compute|ca|cheby|inv|eig|mg|solve|solver|solution"
          + "|gauge|gaussian|fermion|tadpole|distance|dilution|native|use|enable|comms|su3|heatbath|gtest)[-_].+";

  static final Study.Spellings ALL =
      new Study.Spellings(
          List.of(
              EXTENTS,
              SPACE,
              GRID,
              VERIFY,
              Setting.choice("--dslash-type", "asqtad hisq", "asqtad or hisq, which apply alike."),
              Setting.choice("--test", "Mat", "Only Mat, as both parities are applied."),
              Setting.choice("--recon", "18", "Only 18, as links are stored whole."),
              Setting.text("--compute-fat-long", "BOOL", "", "Accepted without effect."),
              Setting.text("--verbosity", "LEVEL", "", "Accepted without effect.")),
          QudaSpellings::meaning,
          List.of(new Parser.Unsupported(LACKING, "QUDA's tests")));

  private QudaSpellings() {}

  private static Options meaning(Options given) {
    Options options = spread(given, EXTENTS, DslashCommand.EXTENTS);
    options = spread(options, SPACE, DslashCommand.EXTENTS);
    options = spread(options, GRID, DslashCommand.GRID);
    return options.has(VERIFY)
        ? Study.Spellings.set(options, VERIFY, Study.CHECK, options.get(VERIFY).matches("true|1"))
        : options;
  }

  private static Options spread(
      Options given, Setting<List<String>> flag, List<Setting<Integer>> axes) {
    Options options = given;
    List<String> values = given.has(flag) ? given.get(flag) : List.of();
    for (int axis = 0; axis < Math.min(values.size(), axes.size()); axis++) {
      options = Study.Spellings.set(options, flag, axes.get(axis), values.get(axis));
    }
    return options;
  }
}
