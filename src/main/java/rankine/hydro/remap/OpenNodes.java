package rankine.hydro.remap;

import rankine.device.pass.Tensor;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.boundary.Openings;
import rankine.linalg.SmallMatrices;

/**
 * Takes the nodes of open faces back to their first place under the smooth target, in each
 * component in which a face's first normal points.
 */
final class OpenNodes {
  private static final double ACROSS = 1e-8;

  private OpenNodes() {}

  /**
   * Adds those components to the held ones, and returns what gives u its values in them. A
   * component that is held already is a wall's or a surface's, and stays. Collective.
   */
  static Runnable holdIn(byte[] held, Workspace work, Openings openings) {
    Spaces spaces = work.spaces;
    int dimension = spaces.dimension();
    double[][] first = work.mixture.initialPosition.read();
    double[][] across = new double[dimension][spaces.rows()];
    for (BoundaryFace face : openings.faces) {
      double[][] normals =
          face.normals(spaces.element().face().nodeGradients(), face.gather(first));
      for (int k = 0; k < dimension * normals.length; k++) {
        double[] normal = normals[k / dimension];
        boolean points = Math.abs(normal[k % dimension]) > ACROSS * SmallMatrices.norm(normal);
        across[k % dimension][face.rows()[k / dimension]] += points ? 1 : 0;
      }
    }
    byte[] stays = new byte[held.length];
    for (int c = 0; c < dimension; c++) {
      spaces.shared().merge(across[c], Math::max);
      for (int row = 0; row < held.length; row++) {
        stays[row] |= (byte) (across[c][row] > 0 ? held[row] & (1 << c) : 1 << c);
        held[row] |= (byte) (across[c][row] > 0 ? 1 << c : 0);
      }
    }
    RowPasses rows = new RowPasses(work.passes.machine, spaces, BoundaryFace.rows(openings.faces));

    Runnable back =
        rows.passes.add(
            "back",
            pass -> {
              Tensor x = rows.gatherWhole(pass, () -> work.state().position());
              Tensor home = rows.gatherWhole(pass, () -> work.mixture.initialPosition);
              Tensor moves = rows.mask(pass, stays);
              Tensor shift = rows.scatterWhole(pass, () -> work.shift);
              pass.set(shift, at -> at.get(home).minus(at.get(x)).times(at.get(moves)));
            });
    rows.passes.await();
    return back;
  }
}
