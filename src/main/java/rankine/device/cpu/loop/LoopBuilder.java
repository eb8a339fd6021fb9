package rankine.device.cpu.loop;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;

/** Collects the loads and stores of one {@link Loop}. */
public final class LoopBuilder {
  private final Plan plan;
  private final int[] counts;
  private final List<Loop.StridedAccess> walks = new ArrayList<>();
  private final IntArrayList starts = new IntArrayList();
  private final Map<Loop.Access, Expr> loads = new LinkedHashMap<>();
  private final Map<Loop.Access, Expr> stores = new LinkedHashMap<>();

  private final List<Loop.Fetch> fetches = new ArrayList<>();

  /** The place that a walk has reached in the innermost loop. */
  public final class Cursor {
    private final int walk;

    private Cursor(int walk) {
      this.walk = walk;
    }

    public Expr load(int offset) {
      Expr fresh = Expr.input(loads.size());
      return Objects.requireNonNullElse(
          loads.putIfAbsent(new Loop.Access(walk, offset), fresh), fresh);
    }

    public Expr[] load(int offset, int count, int stride) {
      Expr[] values = new Expr[count];
      Arrays.setAll(values, i -> load(offset + i * stride));
      return values;
    }

    public void store(Expr[] values, int stride) {
      for (int i = 0; i < values.length; i++) {
        store(i * stride, values[i]);
      }
    }

    public void store(int offset, Expr value) {
      stores.put(new Loop.Access(walk, offset), value);
    }
  }

  LoopBuilder(Plan plan, int[] counts) {
    this.plan = plan;
    this.counts = counts;
  }

  /** Walks from a region's start, by so many vectors in each loop of the nest. */
  public Cursor walk(Region region, int... strides) {
    return add(region, strides, Loop.StridedAccess.DIRECT, false);
  }

  /** Walks by a column of the frame's table. */
  public Cursor jump(Region region, int column) {
    return add(region, new int[] {0}, column, false);
  }

  /**
   * Spreads over this nest the fetching of so many items, of {@code step} vectors each, from the
   * start of the frame's range on.
   */
  public void fetch(int slot, int step, int items) {
    int trips = 1;
    for (int count : counts) {
      trips *= count;
    }
    int[] strides = new int[counts.length];
    int vectors = Math.ceilDiv(step * items, trips);
    for (int level = counts.length - 1, stride = vectors; level >= 0; stride *= counts[level--]) {
      strides[level] = stride;
    }
    fetches.add(new Loop.Fetch(walk(Region.plain(slot), strides).walk, step, vectors));
  }

  /** Walks by a column of a table of {@link Shuffles}, on the side that they read. */
  Cursor shuffle(Region region, int column) {
    return add(region, new int[] {0}, column, true);
  }

  private Cursor add(Region region, int[] strides, int column, boolean shuffled) {
    walks.add(
        new Loop.StridedAccess(
            region.slot(), ofRealLoops(strides), column, plan.ahead(region.slot()), shuffled));
    starts.add(region.offset() * plan.lanes());
    return new Cursor(walks.size() - 1);
  }

  /** Drops the loops of one trip, so that equal work makes equal loops. */
  private List<Integer> ofRealLoops(int[] values) {
    List<Integer> kept = new ArrayList<>();
    for (int level = 0; level < counts.length; level++) {
      if (counts[level] != 1) {
        kept.add(values[level]);
      }
    }
    return kept;
  }

  /** The size that counts against {@link Loop#BUDGET}. */
  public int cost() {
    return Program.of(List.copyOf(stores.values())).steps().size() + stores.size();
  }

  public void end() {
    Loop loop =
        new Loop(
            plan.lanes(),
            ofRealLoops(counts),
            walks,
            List.copyOf(loads.keySet()),
            List.copyOf(stores.keySet()),
            fetches,
            Program.of(List.copyOf(stores.values())));
    plan.append(CompiledLoop.of(loop), starts.toArray());
  }
}
