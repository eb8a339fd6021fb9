package rankine.io.mesh;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import rankine.io.OutputFiles;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** Reads a mesh in whichever format its content shows, gzipped or not. */
public final class MeshReader {
  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** The format shows within this many bytes. */
  private static final int HEAD = 4096;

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
    return new MeshFile(parse(name, gunzip(name, content)), notices, ofWalls);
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

  private static byte[] gunzip(String name, byte[] content) {
    if (content.length < 2 || content[0] != 0x1F || content[1] != (byte) 0x8B) {
      return content;
    }
    try (InputStream stream = new GZIPInputStream(new ByteArrayInputStream(content), 1 << 16)) {
      return inflate(stream, 0);
    } catch (IOException e) {
      throw new BadInputException(
          name
              + ": gzip cannot unpack it ("
              + Objects.requireNonNullElse(e.getMessage(), "it is truncated")
              + "). Copy or export it again.",
          e);
    }
  }

  /**
   * All of a compressed stream, unless that and the bytes already held are more than can be read.
   */
  static byte[] inflate(InputStream stream, int held) throws IOException {
    int limit = (int) Math.min(LARGEST_ARRAY / 2, Runtime.getRuntime().maxMemory() / 8);
    byte[] bytes = stream.readNBytes(Math.max(0, limit - held));
    if (stream.read() >= 0) {
      throw new IOException("it unpacks to more than " + Text.bytes(limit));
    }
    return bytes;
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
    if (Pattern.compile("(?i)#\\s*vtk\\s+DataFile").matcher(head).find()) {
      return LegacyVtkReader.read(tokens);
    }
    if (!tokens.hasNext()) {
      throw tokens.error("the file is empty. Copy or export the mesh again.");
    }
    String first = tokens.next("a format");
    if (first.startsWith("<")) {
      return VtuReader.read(name, content);
    }
    throw tokens.error(
        "'" + Tokens.shown(first) + "' does not begin a mesh that Rankine reads. " + advice(name));
  }

  private static String advice(String name) {
    if (name.endsWith(".geo")) {
      return "Mesh a Gmsh geometry first, with gmsh -2 or gmsh -3, and give the .msh file.";
    }
    return name.endsWith(".toml")
        ? "Run a case with --case."
        : "Use MFEM, Gmsh 2.2 or 4.1 (.msh), VTK, VTU or Netgen areamesh2, with text in ASCII or UTF-8.";
  }
}
