package rankine.device;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import rankine.support.BadInputException;

/** Where generated kernels go, for a user who wants to read them. */
@FunctionalInterface
public interface KernelDump {
  KernelDump NOWHERE = (name, content) -> {};

  void write(String name, Supplier<byte[]> content);

  static KernelDump into(Path folder) {
    return (name, content) -> {
      try {
        Files.createDirectories(folder);
        Files.write(folder.resolve(name), content.get());
      } catch (IOException e) {
        throw new BadInputException(
            "cannot write kernels into " + folder + " (" + e + "). Name a writable folder.", e);
      }
    };
  }
}
