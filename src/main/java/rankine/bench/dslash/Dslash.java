package rankine.bench.dslash;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rankine.bench.RankNeeds;
import rankine.device.DoubleArray;
import rankine.device.kernel.DslashKernels;
import rankine.device.kernel.LatticeShape;
import rankine.device.kernel.PackedComplex;
import rankine.linalg.GhostExchange;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.support.Ints;

/**
 * The improved staggered operator, (Dψ)(x) = Σ_μ η_μ(x) [F_μ(x) ψ(x+μ) − F_μ(x−μ)† ψ(x−μ) + L_μ(x)
 * ψ(x+3μ) − L_μ(x−3μ)† ψ(x−3μ)]. The hops inside the box run while the ghosts travel.
 */
public final class Dslash implements AutoCloseable {
  public static final int FLOPS_PER_SITE = 1146;

  /** The links that are generated between two uploads. */
  private static final int CHUNK = 1 << 14;

  private final Machine machine;
  private final PeriodicLattice lattice;
  private final LatticeShape shape;
  private final Layout layout;
  private final DslashKernels kernels;
  private final DoubleArray links;
  private final @Nullable GhostExchange halo;

  /** Takes the links in the order of {@link LatticeField#seededLinks}. */
  public Dslash(
      Machine machine, PeriodicLattice lattice, boolean single, List<LatticeField> tables) {
    this.machine = machine;
    this.lattice = lattice;
    PeriodicLattice.Box box = lattice.box(single);
    shape = box.shape();
    layout = new Layout(machine, 3 * shape.words(), shape.sites(), shape.sites());
    BitSet sent = new BitSet();
    Arrays.stream(box.plan().sent()).forEach(sent::set);
    int[] border = sent.stream().toArray();
    kernels = machine.device().dslashKernels(shape, border);
    halo = border.length == 0 ? null : new GhostExchange(machine, box.plan(), layout.components());
    links = machine.device().doubles((long) shape.linkStart(tables.size()) * linkWords());
    for (int table = 0; table < tables.size(); table++) {
      upload(table, tables.get(table));
    }
  }

  /** The memory that a rank needs for the operator and two fields. */
  public static RankNeeds needs(PeriodicLattice lattice, boolean single, boolean gpu) {
    double sites = (double) lattice.sites();
    double ghosts = (double) lattice.ghosts();
    double complex = single ? 8 : 16;
    double linkCount = 8 * sites + ghosts;
    double buffers = 6 * complex * ghosts;
    double arrays = complex * (9 * linkCount + 6 * sites) + buffers + 8 * ghosts;
    // The host holds the lists of sites, and one field on its way in or out.
    return new RankNeeds(
        (gpu ? 0 : arrays) + 8 * ghosts + 96 * sites,
        buffers,
        gpu ? arrays : 0,
        gpu ? Math.max(linkCount, 6 * ghosts) : 9 * linkCount * complex / 8);
  }

  /** What an application must move at least: each link, the field and the result, once. */
  public long bytes() {
    return (long) shape.sites() * Double.BYTES * (8 * linkWords() + 2 * layout.components());
  }

  public long haloBytes() {
    return halo == null ? 0 : halo.bufferBytes();
  }

  private int linkWords() {
    return LatticeShape.LINK_ENTRIES * shape.words();
  }

  /** Links depend on the global site only, so those of the face before the box need no message. */
  private void upload(int table, LatticeField field) {
    int mu = table / 2;
    int sites = shape.sites();
    int used = sites + (int) lattice.faceSites(mu);
    int group = kernels.linkGroup();
    double[] chunk = new double[CHUNK * linkWords()];
    for (int next = 0; next < used; next += CHUNK) {
      int first = next;
      int count = Math.min(CHUNK, used - first);
      machine
          .team()
          .forRanges(
              count,
              (_, from, to) -> {
                double[] link = new double[LatticeField.LINK_REALS];
                for (int i = from; i < to; i++) {
                  boolean ghost = first + i >= sites;
                  int site = ghost ? lattice.faceSite(mu, 0, first + i - sites) : first + i;
                  field.at(
                      lattice.globalSite(
                          lattice.coordinates(site), mu, ghost ? -LatticeShape.DEPTH : 0),
                      link);
                  for (int entry = 0; entry < LatticeShape.LINK_ENTRIES; entry++) {
                    int at =
                        ((i / group * LatticeShape.LINK_ENTRIES + entry) * group + i % group)
                            * shape.words();
                    for (int word = 0; word < shape.words(); word++) {
                      chunk[at + word] = word(link, entry * shape.words() + word);
                    }
                  }
                }
              });
      links.write(
          ((long) shape.linkStart(table) + first) * linkWords(),
          chunk,
          Ints.roundUp(count, group) * linkWords());
    }
  }

  private double word(double[] reals, int index) {
    return shape.single()
        ? PackedComplex.pack(reals[2 * index], reals[2 * index + 1])
        : reals[index];
  }

  /**
   * A field of zeros. In single precision it holds packed floats, so only this class may use it.
   */
  public Vector field() {
    return layout.vector();
  }

  /** This rank's part of a field of colour vectors. */
  public Vector field(LatticeField source) {
    double[][] words = new double[layout.components()][shape.sites()];
    double[] colours = new double[LatticeField.COLOUR_REALS];
    for (int site = 0; site < shape.sites(); site++) {
      source.at(lattice.globalSite(lattice.coordinates(site), 0, 0), colours);
      for (int c = 0; c < words.length; c++) {
        words[c][site] = word(colours, c);
      }
    }
    Vector field = field();
    field.write(words);
    return field;
  }

  /** The six reals of a field, each by site. */
  public double[][] read(Vector field) {
    double[][] words = field.read();
    if (!shape.single()) {
      return words;
    }
    double[][] reals = new double[LatticeField.COLOUR_REALS][];
    for (int c = 0; c < words.length; c++) {
      reals[2 * c] = Arrays.stream(words[c]).map(PackedComplex::real).toArray();
      reals[2 * c + 1] = Arrays.stream(words[c]).map(PackedComplex::imaginary).toArray();
    }
    return reals;
  }

  /** result = D field, for two different fields. Collective. */
  public void apply(Vector field, Vector result) {
    if (halo != null) {
      halo.start(field.local());
    }
    kernels.interior(links, field.local(), result.local());
    if (halo != null) {
      kernels.exterior(links, halo.finish(), result.local());
    }
  }

  /** Only the messages of an application, so that they can be timed. Collective. */
  public void exchange(Vector field) {
    if (halo != null) {
      halo.start(field.local());
      halo.finish();
    }
  }

  @Override
  public void close() {
    if (halo != null) {
      halo.close();
    }
  }
}
