package rankine.io.mesh;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
      List.of(
          ".mesh", ".msh", ".vtk", ".vtu", ".vtp", ".vts", ".vtr", ".vti", ".e", ".exo", ".g",
          ".gen", ".inp", ".su2");

  private MeshReader() {}

  public static MeshFile open(Path file, Notices notices) {
    return open(file.toString(), content(file), MeshUse.walls(false, 0), notices);
  }

  /** Reads the bytes of a file; {@code name} stands for it in messages. */
  public static MeshFile open(String name, byte[] content, MeshUse use, Notices notices) {
    return new MeshFile(parse(name, unpack(name, content)), use, notices);
  }

  /** The bytes of a mesh file, as they are stored. */
  public static byte[] content(Path file) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new BadInputException(
            "the mesh %s%s. Give the path of a mesh file.",
            file, Files.exists(file) ? " is not a file" : " does not exist");
      }
      if (Files.size(file) > LARGEST_ARRAY) {
        throw new BadInputException(
            "the mesh %s is larger than 2 GB. Give a coarser one, and refine it with -rs and -rp.",
            file);
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw OutputFiles.unreadable("the mesh " + file, e);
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
      return new GmshReader(tokens).read();
    }
    String head =
        new String(content, 0, Math.min(HEAD, content.length), StandardCharsets.ISO_8859_1);
    if (Pattern.compile("(?i)#\\W*vtk\\W+DataFile").matcher(head).find()) {
      return new LegacyVtkReader(tokens).read();
    }
    Optional<String> foreign = ForeignFormats.complaint(name, head);
    if (ExodusReader.SIGNATURE.matcher(head).lookingAt()) {
      return ExodusReader.read(name, content, foreign);
    }
    Lines lines = new Lines(name, content, Su2Reader.COMMENT);
    if (Su2Reader.begins(lines)) {
      return new Su2Reader(lines).read();
    }
    lines = new Lines(name, content, AbaqusSyntax.COMMENT);
    if (AbaqusReader.begins(lines)) {
      return new AbaqusReader(lines).read();
    }
    if (!tokens.hasNext()) {
      throw tokens.error(
          foreign
              .filter(_ -> !head.isBlank())
              .orElse("the file is empty. Copy or export the mesh again."));
    }
    String first = tokens.next("a format");
    if (first.startsWith("<")) {
      return new VtkXmlReader(name, content).read();
    }
    throw tokens.error(
        foreign.orElse(
            "'"
                + Tokens.shown(first)
                + "' does not begin a mesh that Rankine reads. Use MFEM, Gmsh (.msh), VTK, Exodus II, Abaqus, SU2 or Netgen areamesh2, with text in ASCII or UTF-8."));
  }
}
