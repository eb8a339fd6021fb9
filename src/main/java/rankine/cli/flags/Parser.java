package rankine.cli.flags;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.commons.text.similarity.LevenshteinDistance;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** Turns arguments into {@link Options} with picocli, and its complaints into one clear line. */
public final class Parser {
  public static final Setting<Boolean> HELP =
      Setting.toggle("-h --help", "", false, "Show this help.");

  private final CommandLine commandLine;

  /** The flags of other programs that this command lacks. */
  private List<Unsupported> unsupported = List.of();

  /**
   * Flags of a program that a command stands in for, which it does not have.
   *
   * @param names a regular expression for them, without their dashes
   * @param whose the program and what the flags do there
   */
  public record Unsupported(String names, String whose) {}

  public Parser(String synopsis, String description, List<Setting<?>> accepted) {
    CommandSpec spec = CommandSpec.create().name("rankine");
    spec.usageMessage()
        .customSynopsis(synopsis)
        .description(description)
        .sortOptions(false)
        .width(100)
        .longOptionsMaxWidth(40);
    spec.parser()
        .posixClusteredShortOptionsAllowed(false)
        .overwrittenOptionsAllowed(true)
        .expandAtFiles(false)
        .toggleBooleanFlags(false);
    for (Setting<?> flag : accepted) {
      declare(spec, flag);
    }
    declare(spec, HELP);
    commandLine = new CommandLine(spec).setInterpolateVariables(false).setSeparator(" ");
  }

  private void declare(CommandSpec spec, Setting<?> flag) {
    String fallback =
        flag.isSwitch() || flag.fallback().isEmpty() ? "" : " Default: " + flag.fallback() + ".";
    List<String> names = new ArrayList<>(flag.names());
    names.addAll(flag.aliases());
    add(spec, flag, names, flag.help() + fallback);
    if (!flag.negations().isEmpty()) {
      add(
          spec,
          flag,
          flag.negations(),
          "The opposite" + (Boolean.parseBoolean(flag.fallback()) ? "." : ", and the default."));
    }
  }

  private void add(CommandSpec spec, Setting<?> flag, List<String> names, String help) {
    OptionSpec.Builder builder =
        OptionSpec.builder(names.toArray(String[]::new)).description(help).userObject(flag);
    int values = flag.label().startsWith("'") ? 1 : Text.words(flag.label()).size();
    if (flag.repeats()) {
      builder.type(String[].class).paramLabel(flag.label().replace("...", "")).arity("1");
    } else if (values > 1) {
      builder
          .type(String[].class)
          .paramLabel(flag.label())
          .hideParamSyntax(true)
          .arity(Integer.toString(values));
    } else if (values == 1) {
      builder
          .type(String.class)
          .paramLabel(flag.label().replaceAll("[\\[\\]]", ""))
          .arity(flag.label().startsWith("[") ? "0..1" : "1");
    }
    spec.addOption(builder.build());
  }

  /** Accepts arguments that are not flags at these places, "0" or "0..*", for {@link #run}. */
  public Parser withOperands(String places) {
    commandLine
        .getCommandSpec()
        .addPositional(
            CommandLine.Model.PositionalParamSpec.builder()
                .index(places)
                .arity("0..1")
                .type(String[].class)
                .hidden(true)
                .build());
    return this;
  }

  /** Tells these flags from slips of the pen. */
  public Parser lacking(List<Unsupported> flags) {
    unsupported = flags;
    return this;
  }

  /** Ends the help with these lines. */
  public Parser withFooter(List<String> lines) {
    commandLine.getCommandSpec().usageMessage().footer(lines.toArray(String[]::new));
    return this;
  }

  /** Gives a command its options and the arguments that are not flags, or prints the help. */
  public void run(List<String> arguments, Notices out, BiConsumer<Options, List<String>> command) {
    Options options = parse(arguments);
    if (options.get(HELP)) {
      out.say(help());
      return;
    }
    command.accept(
        options,
        commandLine.getParseResult().matchedPositionals().stream()
            .distinct()
            .flatMap(operand -> operand.stringValues().stream())
            .toList());
  }

  public String help() {
    return commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
  }

  public Options parse(List<String> arguments) {
    Map<Setting<?>, String> given = new HashMap<>();
    try {
      for (OptionSpec option :
          commandLine
              .setSeparator("=")
              .parseArgs(arguments.toArray(String[]::new))
              .matchedOptions()) {
        Setting<?> flag = (Setting<?>) option.userObject();
        String text = text(flag, option);
        flag.parse(text);
        given.put(flag, text);
      }
    } catch (UnmatchedArgumentException e) {
      throw new BadInputException(unknown(e.getUnmatched().getFirst()), e);
    } catch (ParameterException e) {
      throw new BadInputException(e.getMessage() + ". See --help.", e);
    } finally {
      commandLine.setSeparator(" ");
    }
    return new Options(given);
  }

  private static String text(Setting<?> flag, OptionSpec option) {
    if (flag.isSwitch()) {
      return Boolean.toString(
          flag.negations().contains(option.longestName()) != option.<Boolean>getValue());
    }
    if (flag.repeats()) {
      return String.join("\n", option.stringValues());
    }
    if (!option.isMultiValue()) {
      return option.getValue();
    }
    // picocli gathers the values of a repeated flag, and the last ones count.
    List<String> values = option.stringValues();
    return String.join(" ", values.subList(values.size() - option.arity().max(), values.size()));
  }

  private String unknown(String argument) {
    if (!argument.startsWith("-") || argument.matches("-[\\d.].*")) {
      return "'"
          + argument
          + "' belongs to no flag. Put a value with spaces in quotes, as in -c '2 2 1', or see --help.";
    }
    String typed = bare(argument.replaceAll("=.*", ""));
    for (Unsupported foreign : unsupported) {
      if (typed.matches(foreign.names())) {
        return Text.format(
            "%s is not supported: it belongs to %s. Drop it; --help lists the flags that there are.",
            argument, foreign.whose());
      }
    }
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    // Among equally near names, the one with the same letters comes first: a swap is a common slip.
    String nearest =
        commandLine.getCommandSpec().optionsMap().keySet().stream()
            .min(
                Comparator.comparingInt(
                        (String name) -> letters(bare(name)).equals(letters(typed)) ? 0 : 1)
                    .thenComparingInt(
                        name ->
                            bare(name).startsWith(typed) && typed.length() > 3
                                ? 0
                                : distance.apply(typed, bare(name))))
            .orElseThrow();
    return Text.format(
        "there is no flag %s. Did you mean %s? --help lists them all.", argument, nearest);
  }

  private static String bare(String name) {
    return name.replaceAll("^-+", "").toLowerCase(Locale.ROOT);
  }

  private static List<Integer> letters(String word) {
    return word.chars().sorted().boxed().toList();
  }
}
