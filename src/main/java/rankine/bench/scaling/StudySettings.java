package rankine.bench.scaling;

import java.util.Arrays;

/** The settings of spmv, dslash and gemm, from a log or a record alike. Extents are as in 4x4x8. */
final class StudySettings {
  private StudySettings() {}

  /** The file is empty for a stencil. */
  static String spmv(String name, String file) {
    return StudySetting.named(name).with("matrix", StudySetting.fileName(file), "").text();
  }

  static String dslash(String name, String lattice, String grid, String halos) {
    return StudySetting.named(name)
        .with("lattice", lattice)
        .with("grid", grid)
        .with("halos", halos, "")
        .text();
  }

  static String gemm(
      String name, String shape, String transpose, double beta, String plan, String layout) {
    boolean cyclic = layout.startsWith("block-cyclic");
    return StudySetting.named(name)
        .with("shape", shape)
        .with("transpose", transpose, "NN")
        .with("beta", Double.toString(beta), "0.0")
        .with("plan", plan, "")
        .with("layout", cyclic ? "block-cyclic" : "", "")
        .with("blocks", cyclic ? layout.replaceFirst("^\\D*", "").replace(" x ", "x") : "", "")
        .text();
  }

  static long volume(String extents) {
    return Arrays.stream(extents.split("x", -1))
        .mapToLong(Long::parseLong)
        .reduce(1, Math::multiplyExact);
  }
}
