package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.io.mesh.export.MeshExport;
import rankine.linalg.Machines;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.BadInputException;
import rankine.support.Text;

class MeshReaderTest {
  private final List<String> said = new ArrayList<>();

  private MeshFile open(String text) {
    return Meshes.open(text, said::add);
  }

  private static double[] fingerprint(String text) {
    return Meshes.fingerprint(Meshes.open(text, Machines.SILENT), 0);
  }

  private void assertSaid(String... phrases) {
    assertEquals(phrases.length, said.size(), said.toString());
    for (int k = 0; k < phrases.length; k++) {
      assertTrue(said.get(k).contains(phrases[k]), said.get(k));
    }
  }

  @Test
  void everyFormatGivesTheSameMesh() {
    double[] expected = {1, 1, 0, 2, 2, 0.13, 0.29, 5, 0, 1, 2, 2, 1.13, 0.29};
    for (String text :
        List.of(Meshes.TWO_SQUARES, Meshes.GMSH, Meshes.NETGEN, Meshes.VTK, Meshes.VTU)) {
      assertArrayEquals(expected, fingerprint(text), 1e-15, text);
    }
  }

  @Test
  void theWayAFileWasSavedChangesNothing() throws IOException {
    for (String text : Meshes.TEXTS) {
      String comment = text.startsWith("<") ? "<!-- note -->" : " # note";
      List<String> variants =
          List.of(
              text.replace("\n", "\r\n"),
              text.replace("\n", "\r"),
              "\uFEFF" + text,
              text.replace(' ', '\t'),
              text.startsWith("<") ? text.replace("0 1", "0\u00A01") : text.replace(' ', '\u00A0'),
              text.replace("\n", comment + "\n"),
              text.replace("\n", " \n\n  "),
              "\n\n" + text,
              text.replace("2.0e0", "+0.2D+01"),
              text.strip());
      for (String variant : variants) {
        assertArrayEquals(fingerprint(text), fingerprint(variant), variant);
      }
      assertArrayEquals(
          fingerprint(text),
          Meshes.fingerprint(
              MeshReader.open(
                  "any.name",
                  Meshes.gzip(Meshes.bytes(text)),
                  MeshUse.walls(false, 0),
                  Machines.SILENT),
              0));
    }
  }

  @Test
  void laterMfemVersionsAndNamesAreRead() {
    assertArrayEquals(
        fingerprint(Meshes.TWO_SQUARES),
        fingerprint(Meshes.TWO_SQUARES.replace("v1.0", "v1.2") + "mfem_mesh_end\n"));
    MeshFile file =
        open(
            Meshes.TWO_SQUARES
                .replace("v1.0", "v1.3")
                .replace("boundary", "attribute_sets 2 \"all\" 2 1 5 \"hot gas\" 1 5 boundary"));
    assertEquals(Map.of(5, "hot gas"), file.zoneNames());
  }

  @Test
  void aParallelMeshIsReadOnlyFromOneRank() {
    String text =
        Meshes.TWO_SQUARES.replace("v1.0", "v1.2")
            + "mfem_serial_mesh_end communication_groups number_of_groups 1 1 0 total_shared_vertices 0 mfem_mesh_end";
    assertArrayEquals(fingerprint(Meshes.TWO_SQUARES), fingerprint(text));
    assertTrue(
        assertThrows(
                BadInputException.class,
                () -> open(text.replace("groups 1 1 0", "groups 2 1 0 2 0 1")))
            .getMessage()
            .contains("one rank's piece"));
  }

  @Test
  void gmshKeepsItsNamesAndDropsItsStrays() {
    MeshFile file = open(Meshes.GMSH);
    assertEquals(Map.of(5, "gas"), file.zoneNames());
    assertEquals(
        List.of(new BoundaryTag(1, "", 2, 0, 0), new BoundaryTag(2, "floor # and <roof>", 4, 0, 0)),
        file.boundaryTags());
    assertEquals(6, file.mesh().entityCount(0));
    assertArrayEquals(new double[] {2, 1}, file.mesh().bounds().high());
    assertSaid();
  }

  @Test
  void aMirroredZoneIsTurnedWithANote() {
    assertArrayEquals(
        fingerprint(Meshes.TWO_SQUARES),
        Meshes.fingerprint(open(Meshes.TWO_SQUARES.replace("1 2 5 4", "2 1 4 5")), 0));
    assertSaid("Note: test.mesh has 1 mirrored zone");
  }

  @ParameterizedTest
  @ValueSource(strings = {"notch", "cylinder", "octant", "step"})
  void aMirrorImageKeepsItsCurves(String name, @TempDir Path folder) throws IOException {
    MeshFile file = MeshReader.open(Path.of("meshes", name + ".msh"), Machines.SILENT);
    new MeshExport(file, 0, Optional.empty()).write(folder.resolve("a.mesh"));
    String text = Files.readString(folder.resolve("a.mesh"));
    MeshFile mirrored = open(text.replaceAll("(?m)^(\\d+\\.)", "-$1"));
    assertTrue(
        said.getFirst().contains(file.mesh().zoneCount() + " mirrored zones"), said.toString());
    assertEquals(file.quality().volume(), mirrored.quality().volume(), 1e-13);
    assertEquals(file.quality().worstShape(), mirrored.quality().worstShape(), 1e-12);
  }

  @Test
  void refinementFollowsTheArc() {
    RefinedMesh mesh =
        new RefinedMesh(MeshReader.open(Path.of("meshes/notch.msh"), Machines.SILENT).mesh(), 2);
    double[] point = new double[2];
    int faces = 0;
    for (int k = 0; k < 4 * mesh.zoneCount(); k++) {
      if (mesh.boundaryAttribute(k / 4, k % 4) == 4) {
        mesh.position(
            k / 4, k % 4 < 2 ? new double[] {k % 2, 0.5} : new double[] {0.5, k % 2}, point);
        // A chord would miss the circle by up to 8e-3.
        assertEquals(0.4, Math.hypot(point[0] - 1, point[1] - 1), 2e-5);
        faces++;
      }
    }
    assertEquals(16, faces);
  }

  @Test
  void boundsIncludeABulge() {
    MeshFile file =
        open(
            "MFEM mesh v1.0 dimension 2 elements 1 1 3 0 1 2 3 boundary 0 vertices 4 nodes FiniteElementSpace FiniteElementCollection: Quadratic"
                + " VDim: 2 Ordering: 1 0 0 1 0 1 1 0 1 .5 0 1.2 .5 .5 1 0 .5 .6 .5");
    assertArrayEquals(new double[] {1.2, 1}, file.mesh().bounds().high(), 1e-15);
    assertEquals(1 + 0.2 * 2 / 3, file.quality().volume(), 1e-14);
    assertSaid("become walls: 3 of 4", "1 boundary face left free, the first at (1, 0)");
  }

  @Test
  void wrongAndMissingTagsAreWarnedOf() {
    open(Meshes.TWO_SQUARES.replace("2 1 1 2", "1 1 1 2").replace("1 1 3 0", "3 1 3 0"));
    assertSaid(
        "Warning: test.mesh has 1 face with tag 1 not perpendicular to the x axis, the first at (1, 0)",
        "Warning: test.mesh has 1 boundary face left free, the first at (0, 1)");
  }

  @Test
  void zonesThatAreNotJoinedAreWarnedOf() {
    open(
        Meshes.VTK
            .replace("POINTS 6", "POINTS 7")
            .replace("2 1 0\n", "2 1 0 1 0 0\n")
            .replace("4 1 2 5 4", "4 6 2 5 4"));
    assertSaid("1 vertex at the position of another, the first at (1, 0)", "become walls: 8 of 8");
  }

  @Test
  void separatePiecesAreWarnedOf() {
    open("areamesh2 0 3 1 3 1 2 3 1 3 4 5 6 1 3 2 7 3 7 0 0 1 0 0 1 .5 .5 2 .5 .5 2 1 1");
    assertSaid(
        "is in 2 pieces that share no vertex, one of them at (0.5, 0.5)",
        "become walls",
        "left free");
  }

  @ParameterizedTest
  @CsvSource({
    "segment, 2, 1 1",
    "tri, 12, 2 3 2 3",
    "quad, 6, 2 3 2 3",
    "tet, 144, 12 16 24 16 24 12",
    "hex, 24, 6 8 12 8 12 6"
  })
  void inlineBoxesHaveMfemsTags(String type, int zones, String facesByTag) {
    MeshFile file = open("MFEM INLINE mesh v1.0\ntype=" + type + ";nx=2;ny=3;nz=4;sx=1;sy=1;sz=1");
    assertEquals(zones, file.mesh().zoneCount());
    assertEquals(1, file.quality().volume(), 1e-14);
    assertEquals(
        Text.words(facesByTag),
        file.boundaryTags().stream().map(tag -> Integer.toString(tag.faces())).toList());
    assertFalse(said.toString().contains("mirrored"));
  }

  @Test
  void idealZonesHaveQualityOne() {
    assertEquals(1, open(Meshes.TWO_SQUARES).quality().worstShape(), 1e-15);
    assertEquals(
        0.8, open(Meshes.INLINE.replace("sy = 1", "sy = 2")).quality().worstShape(), 1e-15);
    assertEquals(
        1,
        open("MFEM mesh v1.0 dimension 3 elements 1 1 4 0 1 2 3 boundary 0 vertices 4 3 0 0 0 1 1 0 0 1 1 1 0 1")
            .quality()
            .worstShape(),
        1e-14);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      0 | 1 2 5 4        | 1 2 4 5                   | line 7: zone 1 (counting from 0), with a vertex at (1, 0), is tangled
      0 | 1 2 5 4        | 1 2 2 4                   | line 7: zone 1 (counting from 0) is tangled or flat
      0 | 1 2 5 4        | 1 4 3 0                   | line 7: zone 1 overlaps zone 0
      0 | 1 2 5 4        | 1 2 6 4                   | line 7: vertex 6 is out of range
      0 | 1 2 5 4        | 1 2 -5 4                  | line 7: expected a vertex number of at least 0
      0 | 2 1 5 4        | 2 1 5 0                   | line 13: boundary element 3 (counting from 0) is not a face
      0 | 2.0e0          | nan                       | line 21: expected a finite number
      0 | 2.0e0          | 1e999                     | line 21: expected a finite number
      0 | 2.0e0          | 2,0                       | line 21: expected a coordinate, found '2,0'
      0 | 2.0e0          | 2f                        | line 21: expected a coordinate, found '2f'
      0 | elements       | elements 9000000000       | line 4: the rest of the file cannot hold 9000000000 elements
      0 | vertices       | vertex_parents            | line 16: meshes with hanging nodes
      0 | MFEM mesh      | mesh                      | line 1: 'mesh' does not begin a mesh
      1 | 2.2 0 8        | 3.0 0 8                   | line 2: Gmsh format '3.0' is not supported
      1 | 20 35 3 7      | 20 36 3 7                 | line 30: node 36 is out of range
      1 | 41 0 1 7       | 35 0 1 7                  | line 14: node 35 is defined twice
      1 | 10 3 2         | 10 7 2                    | line 30: pyramids are not supported
      1 | 3 2 1 7        | 3 2 1 8                   | a surface in 3D
      1 | $EndElements   | $EndElements $Periodic 9 1| the rest of the file cannot hold 9 periodic links
      2 | 2 3 6 5        | 2 3 7 5                   | line 11: vertex 7 is out of range: there are only 6, counting from 1
      3 | 9 9            | 9 13                      | cell 1 (counting from 0): a cell of type 13 cannot have 4 points
      3 | 9 9            | 9 12                      | cell 1 (counting from 0): a cell of type 12 cannot have 4 points
      3 | 4 1 2 5 4      | 4 1 2 9 4                 | cell 1 (counting from 0): vertex 9 is out of range
      3 | POINTS 6       | POINTS 2000000000         | line 5: the rest of the file cannot hold
      3 | UNSTRUCTURED_GRID | MULTIBLOCK             | line 4: a VTK MULTIBLOCK is not supported
      4 | 2.0e0          | inf                       | line 5: expected a finite number
      4 | </Cells>       | </Cell>                   | line 11: the XML is damaged
      4 | Cells="2"      | Cells="3"                 | NumberOfCells is '3', but the file holds 2
      5 | nx = 2         | nx = 2000000000           | it asks for 2000000000 zones
      5 | sy = 1         | sy = -1                   | ny and sy must both be given
      """)
  void damageIsRefusedWithItsPlaceAndCause(int sample, String good, String bad, String complaint) {
    String message =
        assertThrows(
                BadInputException.class, () -> open(Meshes.TEXTS.get(sample).replace(good, bad)))
            .getMessage();
    assertTrue(message.startsWith("test.mesh") && message.contains(complaint), message);
  }

  @Test
  void aCurveThatCrossesItsZoneIsRefused() {
    String text =
        "MFEM mesh v1.0 dimension 2 elements 1 1 2 0 1 2 boundary 0 vertices 3 nodes FiniteElementSpace FiniteElementCollection: H1_2D_P2"
            + " VDim: 2 Ordering: 1 0 0 1 0 0 1 .5 .6 .5 .5 0 .5";
    assertTrue(
        assertThrows(BadInputException.class, () -> open(text))
            .getMessage()
            .contains("is tangled"));
  }

  @Test
  void aHangingNodeIsRefusedInAnyFormat() {
    String text =
        "areamesh2 0 3 1 4 1 2 3 4 1 4 2 5 6 7 1 4 7 6 8 3 8 0 0 1 0 1 1 0 1 2 0 2 .5 1 .5 2 1";
    assertTrue(
        assertThrows(BadInputException.class, () -> open(text))
            .getMessage()
            .contains("hanging nodes"));
  }

  @Test
  void xmlEntitiesAreNotExpanded(@TempDir Path folder) throws IOException {
    Path outside = Files.writeString(folder.resolve("types.txt"), "9 9");
    String text =
        Meshes.VTU
            .replace(
                "<VTKFile",
                "<!DOCTYPE VTKFile [<!ENTITY e SYSTEM \"" + outside.toUri() + "\">]><VTKFile")
            .replace("9 9", "&e;");
    assertThrows(BadInputException.class, () -> open(text));
  }
}
