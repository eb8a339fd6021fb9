package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.linalg.Machines;
import rankine.support.BadInputException;
import rankine.support.Text;

/** Decks as Abaqus/CAE and people write them. */
class AbaqusTest {
  private static String deck() throws IOException {
    return Files.readString(Path.of("src/test/inputs/assembly.inp"));
  }

  private static MeshFile open(String text, String... named) {
    return MeshReader.open(
        "a.inp",
        Meshes.bytes(text),
        new MeshUse(MeshUse.Boundaries.CASE, false, Set.of(named), 0),
        Machines.SILENT);
  }

  @Test
  void instancesAreMovedJoinedAndKeepTheirSetsAndSurfaces() throws IOException {
    MeshFile file = open(deck());
    assertEquals(12, file.mesh().entityCount(0));
    assertEquals(1, file.quality().volume(), 1e-12);
    assertEquals(Set.of("Body", "Left.Body", "Right, turned.Body"), file.zoneSets().keySet());
    assertEquals(Set.copyOf(file.zoneGroups(1)), file.zoneSets().get("Right, turned.Body"));
    assertEquals(2, file.zoneSets().get("Body").size());
    assertTrue(
        file.boundarySets().keySet().containsAll(List.of("x0", "x1", "y0", "y1", "z0", "z1")));
    Meshes.assertSidesLieInTheirPlanes(file, x -> x);
    assertEquals(16, open(deck(), "joint").mesh().entityCount(0));
  }

  /** The faces of the manual's figures, on the reference cells. */
  @ParameterizedTest
  @CsvSource({
    "CPE3, 000 100 010, y0 slant x0",
    "CAX4R, 000 100 110 010, y0 x1 y1 x0",
    "C3D4, 000 100 010 001, z0 y0 slant x0",
    "C3D6, 000 100 010 001 101 011, z0 z1 y0 slant x0"
  })
  void facesHaveTheManualsNumbers(String type, String corners, String sides) {
    StringBuilder text = new StringBuilder("*element, type=" + type + "\n9");
    List<String> nodes = Text.words(corners);
    IntStream.range(0, nodes.size()).forEach(k -> text.append(", ").append(10 * k + 10));
    text.append("\n*node, nset=all\n");
    IntStream.range(0, nodes.size())
        .forEach(
            k -> text.append(10 * k + 10).append(nodes.get(k).replaceAll(".", ",$0")).append('\n'));
    List<String> names = Text.words(sides);
    IntStream.range(0, names.size())
        .forEach(k -> text.append("*surface, name=" + names.get(k) + "\n9, s" + (k + 1) + "\n"));
    MeshFile file = open(text.toString());
    assertEquals(Set.copyOf(names), file.boundarySets().keySet());
    Meshes.assertSidesLieInTheirPlanes(file, x -> x);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          C3D8R           | C3D5                   | line 14: pyramids are not supported
          C3D8R           | U1                     | line 14: elements of Abaqus type U1
          5, 6, 7, 8      | 5, 6, 7, 9             | node 9 is out of range
          1,  1,  1       | 1, 2000000000          | line 18: its instances and sets are too large
          *Density        | *Include, input=m.inp  | *INCLUDE is not supported
          part=HALF       | part=Whole             | line 25: no *Part before this line is named 'Whole'
          _both, S1       | _both, S7              | line 36: hexahedra have no face 'S7'
          _both, S1       | _neither, S1           | line 36: no set before this line is named '_neither'
          Left.1, S6      | Left.2, S6             | line 38: element 2 is out of range
          *End Part       | **                     | the file ends where *END PART should be
          *Node Output    | *Node, system=C        | *NODE with INPUT or SYSTEM is not supported
          """)
  void whatIsNotReadIsRefusedWithItsLine(String good, String bad, String complaint)
      throws IOException {
    String text = deck().replace(good, bad);
    String message = assertThrows(BadInputException.class, () -> open(text)).getMessage();
    assertTrue(message.contains(complaint), message);
  }
}
