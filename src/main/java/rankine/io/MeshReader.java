package rankine.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import rankine.mesh.BaseMesh;
import rankine.support.BadInputException;
import rankine.support.Notices;

/** Reads a mesh in whichever format its content shows. */
public final class MeshReader {
  private MeshReader() {}

  public static BaseMesh read(Path file, Notices notices) {
    return read(file.toString(), content(file), notices);
  }

  /** Reads the bytes of a file; {@code name} stands for it in messages. */
  public static BaseMesh read(String name, byte[] content, Notices notices) {
    return MfemMeshReader.read(name, content, notices);
  }

  /** The bytes of a mesh file, as they are stored. */
  public static byte[] content(Path file) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new BadInputException(
            "the mesh "
                + file
                + (Files.exists(file) ? " is not a file" : " does not exist")
                + ". Give the path of a mesh file.");
      }
      if (Files.size(file) > Integer.MAX_VALUE - 8) {
        throw new BadInputException(
            "the mesh "
                + file
                + " is larger than 2 GB. Give a coarser one, and refine it with -rs and -rp.");
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read the mesh " + file + " (" + e + "). Check its permissions.", e);
    }
  }
}
