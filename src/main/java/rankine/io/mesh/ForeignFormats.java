package rankine.io.mesh;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Names a file that no reader takes, and the way from it to one that is read. */
final class ForeignFormats {
  private static final String MESHIO =
      "Convert it, as with 'meshio convert -o gmsh22 FILE new.msh'.";
  private static final String GMSH = "Convert it, as with 'gmsh FILE -0 -o new.msh'.";
  private static final String PARAVIEW = "Open it in ParaView, merge its blocks, and save a .vtu.";
  private static final String MESH_IT =
      "Mesh it first, with gmsh -2 or gmsh -3, and give the .msh file.";

  /**
   * A format is known by its first bytes or, where it has no signature, by its name.
   *
   * @param head a pattern for the start of the file, or empty
   * @param suffixes a pattern for the end of the name, or empty
   */
  private record Format(String what, String head, String suffixes, String remedy) {}

  private static final List<Format> KNOWN =
      List.of(
          new Format(
              "ANSYS Fluent's format, which meshio writes for .msh by default",
              "\\(\\d+[ (]",
              "",
              "Write it with the file format gmsh22 or gmsh, as with 'meshio convert -o gmsh22 FILE new.msh'."),
          new Format("Gmsh's format 1", "\\$NOD\\s", "", GMSH),
          new Format("Medit's format", "MeshVersionFormatted", "meshb", MESHIO),
          new Format("Netgen's .vol format", "mesh3d\\s", "vol", MESHIO),
          new Format(
              "LS-DYNA's keyword format",
              "(?ms).*^\\*KEYWORD",
              "k|key|dyn",
              "Export it as Abaqus or Nastran, as LS-PrePost does."),
          new Format(
              "EnSight's format",
              "(C|Fortran) Binary|.{4}Fortran Binary|(?s).*\\n(node id|type:\\s*ensight)\\s",
              "case|encas",
              PARAVIEW),
          new Format(
              "the AVS UCD format",
              "(#.*+\\s++)*+(\\d+[ \\t]+){4}\\d+\\s*[\\r\\n]",
              "ucd|avs",
              "Convert it, as with 'meshio convert -i avsucd -o gmsh22 FILE new.msh'."),
          new Format(
              "Nek5000's format",
              "#v00\\d|\\*+ *PARAMETERS",
              "re2|rea",
              "Give the Gmsh or Exodus II file that it was made from."),
          new Format(
              "Gambit's neutral format",
              "CONTROL INFO",
              "neu",
              "Export it as Exodus II or Abaqus."),
          new Format(
              "ANSYS's archive format", "/COM,ANSYS", "cdb", "Export it as Abaqus or Nastran."),
          new Format("TetGen's or Triangle's format", "", "node|ele", MESHIO),
          new Format("CGNS", "", "cgns", PARAVIEW),
          new Format("VTKHDF", "", "vtkhdf", PARAVIEW),
          new Format("MOAB's format", "", "h5m", MESHIO),
          new Format("a session of Cubit", "", "cub5?|jou|trelis", "Export its mesh as Exodus II."),
          new Format("Nastran's format", "", "bdf|nas", MESHIO),
          new Format("the I-deas universal format", "", "unv", GMSH),
          new Format("Salome's MED format", "", "r?med", GMSH),
          new Format("Tecplot's format", "#!TDV|(TITLE|VARIABLES)\\s*=", "", PARAVIEW),
          new Format("OpenFOAM's format", "(?s).*\\nFoamFile", "", PARAVIEW),
          new Format(
              "a surface in STL, PLY, OFF or OBJ", "solid |ply\\s|OFF\\s", "stl|obj", MESHIO),
          new Format("a CAD geometry", "ISO-10303|DBRep_", "ste?p|ige?s|brep", MESH_IT),
          new Format("a Gmsh geometry", "", "geo|geo_unrolled", MESH_IT),
          new Format("a case", "", "toml", "Run it with --case."),
          new Format("a matrix", "%+MatrixMarket", "", "Give it to rankine spmv --matrix."),
          new Format(
              "a pointer of Git LFS",
              "version https://git-lfs",
              "",
              "Fetch the mesh: git lfs pull."));

  private ForeignFormats() {}

  /**
   * Why a file is not read, if its format is known.
   *
   * @param head its first bytes, a character for each
   */
  static Optional<String> complaint(String name, String head) {
    return KNOWN.stream()
        .filter(format -> matches("\\A\\s*+(%s)", format.head(), head))
        .findFirst()
        .or(
            () ->
                KNOWN.stream()
                    .filter(format -> matches("\\.(%s)(\\.gz)?$", format.suffixes(), name))
                    .findFirst())
        .map(f -> "this is " + f.what() + ", and no mesh that Rankine reads. " + f.remedy());
  }

  private static boolean matches(String frame, String pattern, String text) {
    return !pattern.isEmpty()
        && Pattern.compile(frame.replace("%s", pattern), Pattern.CASE_INSENSITIVE)
            .matcher(text)
            .find();
  }
}
