package rankine.device.cpu.kernels.vector;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.MoveLoops.End;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.loop.PairTable;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;

/**
 * Packs and sums shared rows by generated loops. A row gains its terms in place, but for two or
 * more that come before its own: those are added up aside first.
 */
public final class CpuHaloKernels implements HaloKernels {
  private static final int ASIDE = Frame.SCRATCH;
  private static final int MESSAGE = 1;
  private static final int VECTOR = 2;

  /** The most moves in one call of generated code. */
  private static final int BLOCK = 1 << 14;

  private final HaloPlan plan;
  private final int mostRows;
  private final int mostEntries;
  private @Nullable Scripts scripts;

  /** For vectors of that shape. */
  private record Scripts(int components, int stride, Frame frame, Script pack, Script sum) {}

  /** The pairs of a source's place and a target's, for one kind of move. */
  private record Moves(Kind kind, int source, int target, IntArrayList pairs) {
    Moves(Kind kind, int source, int target) {
      this(kind, source, target, new IntArrayList());
    }
  }

  public CpuHaloKernels(HaloPlan plan) {
    this.plan = plan;
    mostRows = Math.max(end(plan.sent()), end(plan.rows()));
    mostEntries = end(plan.terms());
  }

  private static int end(int[] places) {
    return Arrays.stream(places).max().orElse(-1) + 1;
  }

  @Override
  public void pack(DeviceVector vector, DoubleArray outgoing) {
    Scripts bound = bind(vector, outgoing, plan.sent().length);
    bound.pack.run(bound.frame);
  }

  @Override
  public void sum(DoubleArray incoming, DeviceVector vector) {
    Scripts bound = bind(vector, incoming, mostEntries);
    bound.sum.run(bound.frame);
  }

  private Scripts bind(DeviceVector vector, DoubleArray message, int entries) {
    int components = vector.components();
    // Machine code checks no index.
    if (message.length() < (long) entries * components
        || vector.data().length() < (components - 1L) * vector.stride() + mostRows) {
      throw new IllegalArgumentException("a vector or a message is too short for its halo");
    }
    if (scripts == null || scripts.components != components || scripts.stride != vector.stride()) {
      scripts = write(components, vector.stride());
    }
    scripts.frame.bind(MESSAGE, message, 0);
    scripts.frame.bind(VECTOR, vector.data(), 0);
    return scripts;
  }

  private Scripts write(int components, int stride) {
    Moves sent = new Moves(Kind.COPY, VECTOR, MESSAGE);
    for (int entry = 0; entry < plan.sent().length; entry++) {
      sent.pairs.add(plan.sent()[entry], entry * components);
    }
    Moves firstAside = new Moves(Kind.COPY, MESSAGE, ASIDE);
    Moves laterAside = new Moves(Kind.ADD, MESSAGE, ASIDE);
    Moves fromAside = new Moves(Kind.ADD, ASIDE, VECTOR);
    Moves replacing = new Moves(Kind.COPY, MESSAGE, VECTOR);
    Moves clearing = new Moves(Kind.CLEAR, VECTOR, VECTOR);
    Moves adding = new Moves(Kind.ADD, MESSAGE, VECTOR);
    int aside = 0;
    for (int i = 0; i < plan.rows().length; i++) {
      int first = plan.starts()[i];
      int own = ownTerm(i);
      boolean setsAside = own > first + 1;
      for (int k = first; k < plan.starts()[i + 1]; k++) {
        int place = plan.terms()[k] * components;
        if (setsAside && k < own) {
          (k == first ? firstAside : laterAside).pairs.add(place, aside);
        } else if (k != own) {
          (own < 0 && k == first ? replacing : adding).pairs.add(place, plan.rows()[i]);
        }
      }
      if (first == plan.starts()[i + 1]) {
        clearing.pairs.add(0, plan.rows()[i]);
      } else if (setsAside) {
        fromAside.pairs.add(aside, plan.rows()[i]);
        aside += components;
      }
    }
    return new Scripts(
        components,
        stride,
        new Frame(aside),
        script(components, stride, sent),
        script(components, stride, firstAside, laterAside, fromAside, clearing, replacing, adding));
  }

  /** Where a shared row's own value lies among the terms; negative if it is none of them. */
  private int ownTerm(int number) {
    for (int k = plan.starts()[number]; k < plan.starts()[number + 1]; k++) {
      if (plan.terms()[k] == HaloPlan.OWN) {
        return k;
      }
    }
    return -1;
  }

  private static Script script(int components, int stride, Moves... lists) {
    ScriptBuilder script = new ScriptBuilder();
    PairTable table = new PairTable();
    for (Moves moves : lists) {
      PairTable.Span span = table.take(moves.pairs);
      Plan loop =
          MoveLoops.of(moves.kind, 1, 1, new End(moves.source, 0), new End(moves.target, 1));
      for (int from = span.from(); from < span.to(); from += BLOCK) {
        for (int c = 0; c < components; c++) {
          script.run(
              loop,
              from,
              Math.min(span.to(), from + BLOCK),
              moves.source == VECTOR ? c * stride : c,
              moves.target == VECTOR ? c * stride : c);
        }
      }
    }
    return script.build(table.toArray());
  }
}
