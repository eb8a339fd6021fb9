package rankine.cli;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.comm.Communicator;

/** A tool beside the solver: {@code rankine NAME [flags]}. It runs on every rank. */
@FunctionalInterface
interface Subcommand {
  void run(List<String> arguments, Communicator comm, Console console);

  static Optional<Subcommand> named(String name) {
    return Optional.ofNullable(Map.<String, Subcommand>of("verify", VerifyCommand::run).get(name));
  }
}
