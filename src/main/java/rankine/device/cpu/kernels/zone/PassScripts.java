package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import rankine.device.Batching;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.Script;
import rankine.device.cpu.loop.ScriptBuilder;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.ZonePass;

/**
 * A pass's scripts for one layout of its arrays and sources. They gather, compute and scatter a
 * batch, and then move the frame on to the next, so they serve all batches and all threads.
 */
final class PassScripts {
  /** A call from Java costs as much as a small pass's work on several batches. */
  static final int MANY = 16;

  final Script one;
  final Script many;

  /** By source: how far its data must reach beyond its offset. */
  final long[] reaches;

  private final PassPlan plan;
  private final int lanes;
  private final int[] perZone;
  private final Places[] places;
  private final int[] strides;

  /** By source: where its {@link Places.Moves} begin in the table. */
  private final int[] firsts;

  PassScripts(
      PassPlan plan,
      Batching batching,
      int zones,
      List<PassKernels.Array> arrays,
      List<PassKernels.Source> sources) {
    this.plan = plan;
    lanes = batching.lanes();
    perZone = new int[arrays.size()];
    for (int k = 0; k < perZone.length; k++) {
      perZone[k] = arrays.get(k).perZone();
    }
    places = new Places[sources.size()];
    strides = new int[places.length];
    firsts = new int[places.length];
    reaches = new long[places.length];
    List<int[]> tables = new ArrayList<>();
    for (int k = 0; k < places.length; k++) {
      ZonePass.Gather move = plan.moves.get(k).gather();
      places[k] = Places.of(sources.get(k).places());
      strides[k] = sources.get(k).fieldStride();
      Places.Moves moves = places[k].moves(batching, zones, move.places());
      reaches[k] = (move.fields() - 1L) * strides[k] + moves.end();
      firsts[k] = enter(moves.table(), tables);
    }
    int[] table = join(tables);
    one = write(1).build(table);
    many = write(MANY).build(table);
  }

  /** Returns where that one begins among the tables. */
  private static int enter(int[] table, List<int[]> tables) {
    if (!tables.contains(table)) {
      tables.add(table);
    }
    int first = 0;
    for (int k = 0; k < tables.indexOf(table); k++) {
      first = Math.addExact(first, tables.get(k).length);
    }
    return first;
  }

  /** Most passes have one, which they share. */
  private static int[] join(List<int[]> tables) {
    if (tables.size() == 1) {
      return tables.getFirst();
    }
    IntArrayList all = new IntArrayList();
    for (int[] table : tables) {
      all.add(table);
    }
    return all.toArray();
  }

  boolean fit(List<PassKernels.Array> arrays, List<PassKernels.Source> sources) {
    boolean fit = true;
    for (int k = 0; k < perZone.length; k++) {
      fit &= arrays.get(k).perZone() == perZone[k];
    }
    for (int k = 0; k < places.length; k++) {
      fit &=
          places[k].equals(sources.get(k).places()) && sources.get(k).fieldStride() == strides[k];
    }
    return fit;
  }

  private ScriptBuilder write(int batches) {
    ScriptBuilder script = new ScriptBuilder();
    for (int batch = 0; batch < batches; batch++) {
      move(script, false);
      script.call(plan.plan);
      move(script, true);
      for (int k = 0; k < perZone.length; k++) {
        script.advance(PassPlan.ARRAYS + k, perZone[k] * lanes);
      }
      script.advance(Frame.CURSOR, 2);
    }
    return script;
  }

  private void move(ScriptBuilder script, boolean scatters) {
    for (int k = 0; k < places.length; k++) {
      PassPlan.Move move = plan.moves.get(k);
      for (int loop = 0; move.scatters() == scatters && loop < move.loops().size(); loop++) {
        int field = loop * PassPlan.FIELDS;
        int fields = Math.min(PassPlan.FIELDS, move.gather().fields() - field);
        int count = move.gather().places() * lanes;
        int here = plan.scratch.from(move.gather().target()).offset() * lanes + field * count;
        int there = field * strides[k];
        int[] shifts =
            scatters
                ? MoveLoops.shifts(fields, here, count, there, strides[k])
                : MoveLoops.shifts(fields, there, strides[k], here, count);
        script.runListed(move.loops().get(loop).packed(), firsts[k], firsts[k] / 2, shifts);
        script.runListed(move.loops().get(loop).loose(), firsts[k] + 1, firsts[k] / 2, shifts);
      }
    }
  }
}
