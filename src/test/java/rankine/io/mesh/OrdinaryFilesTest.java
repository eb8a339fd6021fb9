package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.Run;

/** Files as Gmsh, VTK, meshio and SciPy save them, against those programs' own results. */
class OrdinaryFilesTest {
  private static final String FOLDER = "src/test/inputs/";

  /** "1:8 2:4", from lines such as "Attribute 1: 8 zones". */
  private static String census(String out, String heading) {
    return Pattern.compile("(?m)^" + heading + " (\\d+)[^:]*: (\\d+) ")
        .matcher(out)
        .results()
        .map(line -> line.group(1) + ":" + line.group(2))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lagrange_hex2_vtk8.vtk         | 4, hexahedra, curved, of order 2      | Volume: 1.125    | 1:4     |
          lagrange_hex2_meshio.vtu       | 4, hexahedra, curved, of order 2      | Volume: 1.125    | 1:4     |
          parametric_quad2_v22.msh       | 6, quadrilaterals, curved, of order 2 | Area: 2.355829   | 1:6     | 1:2 2:2 4:6
          parametric_hex2_v22_binary.msh | 12, hexahedra, curved, of order 2     | Volume: 1.177914 |         | 1:4 2:4 3:12 4:12
          quad2_v40.msh                  | 6, quadrilaterals, curved, of order 2 | Area: 2.355829   | 1:6     | 1:2 2:2 4:6
          incomplete_quad3.msh           | 6, quadrilaterals, curved, of order 3 | Area: 2.356248   | 1:6     | 1:2 2:2 4:6
          incomplete_hex3.msh            | 12, hexahedra, curved, of order 3     | Volume: 1.178179 |         | 1:4 2:4 3:12 4:12
          gmsh_quad3.vtk                 | 6, quadrilaterals, curved, of order 3 | Area: 2.356248   | 1:6     | 1:2 2:2 4:6
          gmsh_hex3.vtk                  | 12, hexahedra, curved, of order 3     | Volume: 1.178179 |         | 1:4 2:4 3:12 4:12
          string_field_binary.vtk        | 12, hexahedra, straight               | Volume: 1.111111 | 1:8 2:4 |
          empty_string_field.vtk         | 12, hexahedra, straight               | Volume: 1.111111 | 1:8 2:4 |
          tensors6.vtk                   | 12, hexahedra, straight               | Volume: 1.111111 | 1:8 2:4 |
          bit_array_binary.vtk           | 12, hexahedra, straight               | Volume: 1.111111 | 1:8 2:4 |
          lz4.vtu                        | 12, hexahedra, straight               | Volume: 1.111111 | 1:8 2:4 |
          lzma.vtu                       | 12, hexahedra, straight               | Volume: 1.111111 | 1:8 2:4 |
          partitioned_quad_v41.msh       | 6, quadrilaterals, straight           | Area: 2.25       | 1:6     | 1:2 2:2 4:6
          lagrange_quad_orders_3_1.vtu   | 6, quadrilaterals, curved, of order 3 | Area: 2.25       | 1:6     |
          structured_grid.vtk            | 6, quadrilaterals, straight           | Area: 2.222222   | 1:6     |
          polydata_quads.vtk             | 6, quadrilaterals, straight           | Area: 1          | 1:6     |
          """)
  void aMeshIsRead(String file, String zones, String size, String attributes, String tags) {
    String out = Run.of("mesh " + FOLDER + file).succeeded().out();
    assertTrue(out.contains("Zones: " + zones + "\n") && out.contains(size + " in all"), out);
    if (attributes != null) {
      assertEquals(attributes, census(out, "Attribute"), out);
    }
    if (tags != null) {
      assertEquals(tags, census(out, "Boundary tag"), out);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "single_percent.mtx, 6, 6, 16",
    "real_hermitian.mtx, 7, 7, 19",
    "integer_hermitian.mtx, 8, 8, 22",
    "cr_only.mtx, 9, 9, 25",
    "array_general.mtx, 3, 4, 12",
    "array_symmetric.mtx, 4, 4, 16",
    "band10.tar.gz, 10, 10, 28"
  })
  void aMatrixIsRead(String file, int rows, int columns, int nonzeros) {
    String solve = rows == columns ? " --solve" : "";
    for (int ranks = 1; ranks <= 2; ranks++) {
      String out =
          Run.onRanks(ranks, "spmv -r 2 --check --matrix " + FOLDER + file + solve)
              .succeeded()
              .out();
      assertTrue(
          out.contains(rows + " rows, " + columns + " columns, " + nonzeros + " nonzeros"), out);
      assertTrue(out.contains("Check passed"), out);
      assertTrue(solve.isEmpty() || out.contains("converged: " + rows + " iterations"), out);
    }
  }

  @Test
  void aValidFileThatIsNotReadIsNamedAndNotCalledWrong() {
    Run fluent = Run.of("mesh " + FOLDER + "meshio_default_ansys.msh");
    fluent.failed(2, "ANSYS Fluent", "meshio", "gmsh22 or gmsh");
    Run complex = Run.of("spmv -r 2 --check --matrix " + FOLDER + "complex.mtx");
    complex.failed(2, "complex values are not supported");
    List.of(fluent, complex).forEach(run -> assertFalse(run.err().contains("Correct"), run.err()));
  }
}
