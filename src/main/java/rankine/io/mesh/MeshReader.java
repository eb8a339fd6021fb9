package rankine.io.mesh;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import rankine.io.OutputFiles;
import rankine.io.format.Unpacked;
import rankine.support.BadInputException;
import rankine.support.Notices;

/** Reads a mesh in whichever format its content shows, compressed or not. */
public final class MeshReader {
  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** The format shows within this many bytes. */
  private static final int HEAD = 4096;

  /** How a mesh is known among the files of an archive. */
  private static final List<String> SUFFIXES =
      List.of(".mesh", ".msh", ".vtk", ".vtu", ".vtp", ".vts", ".vtr", ".vti");

  private MeshReader() {}

  public static MeshFile open(Path file, Notices notices) {
    return open(file.toString(), content(file), notices);
  }

  /** Reads the bytes of a file; {@code name} stands for it in messages. */
  public static MeshFile open(String name, byte[] content, Notices notices) {
    return open(name, content, notices, notices);
  }

  /** The same, with what concerns the walls of tags 1 to 3 told apart. */
  public static MeshFile open(String name, byte[] content, Notices notices, Notices ofWalls) {
    return new MeshFile(parse(name, unpack(name, content)), notices, ofWalls);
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
      if (Files.size(file) > LARGEST_ARRAY) {
        throw new BadInputException(
            "the mesh "
                + file
                + " is larger than 2 GB. Give a coarser one, and refine it with -rs and -rp.");
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read the mesh "
              + file
              + " ("
              + OutputFiles.reason(e)
              + "). Check its permissions.",
          e);
    }
  }

  private static byte[] unpack(String name, byte[] content) {
    try {
      return Unpacked.bytes(content, SUFFIXES);
    } catch (IOException e) {
      throw new BadInputException(name + ": " + Unpacked.complaint(e), e);
    }
  }

  private static ParsedMesh parse(String name, byte[] content) {
    Tokens tokens = new Tokens(name, content);
    if (tokens.accept("MFEM")) {
      return tokens.accept("INLINE")
          ? InlineMeshReader.read(name, content)
          : MfemMeshReader.read(tokens);
    }
    if (tokens.accept("areamesh2")) {
      return NetgenReader.read(tokens);
    }
    if (tokens.accept("$Comments")) {
      tokens.skipPast("$EndComments");
    }
    if (tokens.accept("$MeshFormat")) {
      return GmshReader.read(tokens);
    }
    String head =
        new String(content, 0, Math.min(HEAD, content.length), StandardCharsets.ISO_8859_1);
    if (Pattern.compile("(?i)#\\W*vtk\\W+DataFile").matcher(head).find()) {
      return LegacyVtkReader.read(tokens);
    }
    if (!tokens.hasNext()) {
      throw tokens.error("the file is empty. Copy or export the mesh again.");
    }
    String first = tokens.next("a format");
    if (first.startsWith("<")) {
      return VtkXmlReader.read(name, content);
    }
    throw tokens.error(ForeignFormats.complaint(name, head, first));
  }
}
