package rankine.device.cpu.kernels.sparse;

import java.util.Arrays;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.DslashKernels;
import rankine.device.kernel.LatticeShape;
import rankine.device.kernel.PackedComplex;
import rankine.support.threads.Team;

/** The staggered operator in scalar code, a site at a time. */
public final class CpuDslashKernels implements DslashKernels {
  private static final int REALS = 6;

  private final LatticeShape shape;
  private final int[] border;
  private final Team team;
  private final int[] strides = new int[LatticeShape.DIRECTIONS];
  private final int[] layerSites = new int[LatticeShape.DIRECTIONS];
  private final int[] linkStarts = new int[2 * LatticeShape.DIRECTIONS];

  /** {@code border} lists the sites from which a hop reaches a ghost. */
  public CpuDslashKernels(Team team, LatticeShape shape, int[] border) {
    this.shape = shape;
    this.border = border;
    this.team = team;
    Arrays.setAll(strides, shape::stride);
    Arrays.setAll(layerSites, shape::layerSites);
    Arrays.setAll(linkStarts, shape::linkStart);
  }

  @Override
  public int linkGroup() {
    return 1;
  }

  @Override
  public void interior(DoubleArray links, DeviceVector field, DeviceVector result) {
    team.forRanges(
        shape.sites(),
        (_, from, to) -> {
          Sweep sweep = new Sweep(links, field.data(), result, false);
          for (int site = from; site < to; site++) {
            sweep.visit(site);
          }
        });
  }

  @Override
  public void exterior(DoubleArray links, DoubleArray ghosts, DeviceVector result) {
    team.forRanges(
        border.length,
        (_, from, to) -> {
          Sweep sweep = new Sweep(links, ghosts, result, true);
          for (int i = from; i < to; i++) {
            sweep.visit(border[i]);
          }
        });
  }

  /** One thread's pass over sites, for the hops inside the box or for those that leave it. */
  private final class Sweep {
    private final double[] links;
    private final double[] source;
    private final double[] result;
    private final int stride;
    private final boolean exterior;
    private final double[] sum = new double[REALS];

    Sweep(DoubleArray links, DoubleArray source, DeviceVector result, boolean exterior) {
      this.links = CpuArray.of(links);
      this.source = CpuArray.of(source);
      this.result = CpuArray.of(result.data());
      this.exterior = exterior;
      stride = result.stride();
    }

    void visit(int site) {
      Arrays.fill(sum, 0);
      for (int mu = 0, rest = site, parity = 0; mu < LatticeShape.DIRECTIONS; mu++) {
        int above = rest / shape.extents()[mu];
        int coordinate = rest - above * shape.extents()[mu];
        int inLayer = site + (above - rest) * strides[mu];
        int eta = parity % 2 == 0 ? shape.signs()[mu] : -shape.signs()[mu];
        for (int distance = -LatticeShape.DEPTH; distance <= LatticeShape.DEPTH; distance += 2) {
          hop(site, mu, coordinate, inLayer, distance, eta);
        }
        parity += coordinate;
        rest = above;
      }
      store(CpuArray.ORIGIN + site);
    }

    private void hop(int site, int mu, int coordinate, int inLayer, int distance, int eta) {
      int extent = shape.extents()[mu];
      int target = coordinate + distance;
      boolean outside = target < 0 || target >= extent;
      if ((outside && shape.hasHalo(mu)) != exterior) {
        return;
      }
      int from;
      int behind;
      if (exterior) {
        int inFace =
            (distance < 0 ? target + LatticeShape.DEPTH : target - extent) * layerSites[mu]
                + inLayer;
        from = (shape.ghostStarts()[2 * mu + (distance < 0 ? 0 : 1)] + inFace) * 3 * shape.words();
        behind = layerSites[mu] * extent + inFace;
      } else {
        from =
            site + ((outside ? Math.floorMod(target, extent) : target) - coordinate) * strides[mu];
        behind = from;
      }
      int link = linkStarts[2 * mu + Math.abs(distance) / 2] + (distance < 0 ? behind : site);
      add(
          CpuArray.ORIGIN + link * LatticeShape.LINK_ENTRIES * shape.words(),
          CpuArray.ORIGIN + from,
          distance < 0,
          eta);
    }

    /**
     * sum += η U ψ, or sum -= η U† ψ for a hop backwards. The arithmetic is in double precision.
     */
    private void add(int link, int from, boolean backwards, int eta) {
      int words = shape.words();
      int gap = exterior ? 1 : stride;
      int rowStep = backwards ? words : 3 * words;
      int columnStep = backwards ? 3 * words : words;
      double sign = backwards ? -eta : eta;
      for (int j = 0; j < 3; j++) {
        double re = realAt(source, from + j * words * gap);
        double im = imaginaryAt(source, from + j * words * gap, gap);
        // With U's entry a + i b: η (a + i b) ψ forwards, and η (-a + i b) ψ backwards.
        double reByA = sign * re;
        double imByA = sign * im;
        double reByB = -eta * im;
        double imByB = eta * re;
        for (int i = 0; i < 3; i++) {
          double a = realAt(links, link + i * rowStep + j * columnStep);
          double b = imaginaryAt(links, link + i * rowStep + j * columnStep, 1);
          sum[2 * i] += Math.fma(a, reByA, b * reByB);
          sum[2 * i + 1] += Math.fma(a, imByA, b * imByB);
        }
      }
    }

    private double realAt(double[] words, int at) {
      return shape.single() ? PackedComplex.real(words[at]) : words[at];
    }

    /** In double precision the imaginary part is that far after the real one. */
    private double imaginaryAt(double[] words, int at, int gap) {
      return shape.single() ? PackedComplex.imaginary(words[at]) : words[at + gap];
    }

    private void store(int first) {
      for (int c = 0; c < 3 * shape.words(); c++) {
        double old = exterior ? result[first + c * stride] : 0;
        result[first + c * stride] =
            shape.single()
                ? PackedComplex.pack(
                    PackedComplex.real(old) + sum[2 * c],
                    PackedComplex.imaginary(old) + sum[2 * c + 1])
                : old + sum[c];
      }
    }
  }
}
