package rankine.cli;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.support.Background;

/** A tool beside the solver: {@code rankine NAME [flags]}. It runs on every rank. */
@FunctionalInterface
interface Subcommand {
  void run(List<String> arguments, Communicator comm, Console console);

  static Optional<Subcommand> named(String name) {
    if (!name.matches("verify|spmv|dslash|gemm|mesh")) {
      return Optional.empty();
    }
    String type =
        "rankine.cli."
            + name.substring(0, 1).toUpperCase(Locale.ROOT)
            + name.substring(1)
            + "Command";
    return Optional.of(
        (arguments, comm, console) -> {
          try {
            Class.forName(type)
                .getDeclaredMethod("run", List.class, Communicator.class, Console.class)
                .invoke(null, arguments, comm, console);
          } catch (ReflectiveOperationException e) {
            throw Background.unchecked(Objects.requireNonNullElse(e.getCause(), e));
          }
        });
  }
}
