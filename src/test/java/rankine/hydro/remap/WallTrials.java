package rankine.hydro.remap;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import rankine.hydro.boundary.WallConstraints;
import rankine.linalg.Vector;
import rankine.mesh.BaseMesh;
import rankine.mesh.MappedMesh;

/** Single remaps beside walls that a box does not have. */
final class WallTrials {
  /** The velocity is left free, so there are no projectors to turn. */
  private static final WallConstraints.Curves UNHELD =
      new WallConstraints.Curves() {
        @Override
        public void turnTo(Vector position) {}

        @Override
        public void project(Vector position, Vector vector) {}

        @Override
        public void release(Vector position) {}
      };

  private WallTrials() {}

  private static double roof(double[] x) {
    return 1 + 0.2 * Math.sin(3 * x[0] + (x.length == 3 ? x[2] : 0));
  }

  /** The unit box under a curved roof, with its zones turned at random. */
  static Trial arched(int dimension, int zones, int degree) {
    BaseMesh box = Meshes.shuffled(dimension, zones, 3);
    BaseMesh mesh = new MappedMesh(box, x -> x[1] *= roof(x), box::boundaryAttribute);
    return Trial.of(mesh, 0, degree, degree - 1).withoutWalls();
  }

  /** Back to the first mesh, from nodes that have slid along the roof by up to that distance. */
  static Trial.Result slideBack(Trial arched, Filling filling, double distance) {
    return arched.run(
        filling,
        x -> {
          double[] slid = x.clone();
          slid[0] += distance * Math.sin(Math.PI * x[0]);
          slid[1] *= roof(slid) / roof(x);
          return slid;
        },
        rig -> {
          WallConstraints walls =
              new WallConstraints(Optional.empty(), Optional.of(UNHELD), new BitSet());
          try (Remap remap = rig.remap(walls)) {
            return remap.moveTo(rig.state, rig.first);
          }
        });
  }

  /** Smooths again and again in a box whose boundary is pinned, with a deep dent in its top. */
  static Trial.Result dented(Trial box, int remaps) {
    return box.run(
        Filling.air((_, _) -> 1, x -> new double[x.length]),
        x -> {
          double[] dented = x.clone();
          dented[1] *= 1 - 0.5 * Math.pow(Math.sin(Math.PI * x[0]), 4);
          return dented;
        },
        rig -> {
          double[][] first = rig.first.read();
          BitSet pinned = new BitSet();
          IntStream.range(0, first[0].length)
              .filter(row -> Arrays.stream(first).anyMatch(x -> Math.abs(x[row] - 0.5) > 0.499))
              .forEach(pinned::set);
          try (Remap remap =
              rig.remap(new WallConstraints(Optional.empty(), Optional.empty(), pinned))) {
            for (int k = 1; k < remaps; k++) {
              remap.apply(rig.state);
            }
            return remap.apply(rig.state);
          }
        });
  }
}
