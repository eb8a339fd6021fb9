package rankine.device.cpu.kernels.zone;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rankine.device.Batching;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.ZonePass;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** Runs a {@link PassPlan} on all batches, in even shares for the threads. */
final class CpuPass implements PassKernels.Runner {
  private static final int ORIGIN = CpuArray.ORIGIN;

  /** The least operations for a thread. It is low, so that a zone has one thread in all passes. */
  private static final int GRAIN = 10_000;

  private final ZonePass pass;
  private final PassPlan plan;
  private final Team team;
  private final Batching batching;
  private final int zones;
  private final int lanes;
  private final Frame[] frames;

  /** By array: how many of a zone's items the pass reaches, and whether it writes any. */
  private final int[] extents;

  private final boolean[] written;

  /** Written at the first run, which shows the layout. */
  private @Nullable PassScripts scripts;

  CpuPass(ZonePass pass, PassPlan plan, Team team, Batching batching, int zones) {
    this.pass = pass;
    this.plan = plan;
    this.team = team;
    this.batching = batching;
    this.zones = zones;
    lanes = batching.lanes();
    extents = new int[pass.arrays()];
    written = new boolean[pass.arrays()];
    long operations = 0;
    for (ZonePass.Nest nest : pass.nests()) {
      operations += (long) nest.trips() * nest.body().steps().size();
      nest.loads().forEach(access -> note(nest, access, false));
      nest.stores().forEach(access -> note(nest, access, true));
    }
    DoubleArray constants = new CpuArray((long) pass.constants().size() * lanes);
    for (int k = 0; k < constants.length(); k++) {
      CpuArray.of(constants)[ORIGIN + k] = pass.constants().get(k / lanes);
    }
    int batches = batching.batches(zones);
    frames = new Frame[Math.clamp(batches, 1, team.partsFor(operations * batches, GRAIN))];
    team.run(
        frames.length,
        part -> {
          frames[part] = new Frame(plan.plan.scratchDoubles());
          frames[part].bind(PassPlan.CONSTANTS, constants, 0);
        });
  }

  private void note(ZonePass.Nest nest, ZonePass.Access access, boolean writes) {
    if (access.array() >= 0) {
      extents[access.array()] = Math.max(extents[access.array()], nest.last(access) + 1);
      written[access.array()] |= writes;
    }
  }

  @Override
  public void run(
      List<PassKernels.Array> arrays, List<PassKernels.Source> sources, double[] scalars) {
    if (scripts == null || !scripts.fit(arrays, sources)) {
      scripts = new PassScripts(plan, batching, zones, arrays, sources);
    }
    PassScripts current = scripts;
    checkLengths(arrays, sources, current.reaches);
    int batches = batching.batches(zones);
    team.run(
        frames.length,
        part -> {
          Frame frame = frames[part];
          for (int k = 0, at = plan.scalars.scratchIndex(0, lanes); k < scalars.length; k++) {
            Arrays.fill(frame.scratch, at + k * lanes, at + (k + 1) * lanes, scalars[k]);
          }
          for (int k = 0; k < sources.size(); k++) {
            PassKernels.Source source = sources.get(k);
            frame.bind(PassPlan.ARRAYS + arrays.size() + k, source.data(), (int) source.offset());
          }
          int end = Ints.shareStart(batches, frames.length, part + 1);
          for (int from = Ints.shareStart(batches, frames.length, part); from < end; ) {
            int to = pass.marks() < 0 ? end : endOfMarked(arrays.get(pass.marks()), from, end);
            run(current, frame, arrays, from, to);
            from = to + 1;
          }
        });
    for (int k = 0; k < written.length; k++) {
      if (written[k]) {
        clearPadding(arrays.get(k));
      }
    }
  }

  /** Machine code reaches into the arrays unchecked. */
  private void checkLengths(
      List<PassKernels.Array> arrays, List<PassKernels.Source> sources, long[] reaches) {
    for (int k = 0; k < extents.length; k++) {
      PassKernels.Array array = arrays.get(k);
      if (array.first() + extents[k] > array.perZone()
          || array.data().length() < batching.length(zones, array.perZone())) {
        throw new IllegalArgumentException(
            "array " + k + " is too short for the pass " + pass.name());
      }
    }
    for (int k = 0; k < reaches.length; k++) {
      if (sources.get(k).offset() + reaches[k] > sources.get(k).data().length()) {
        throw new IllegalArgumentException(
            "source " + k + " is too short for the pass " + pass.name());
      }
    }
  }

  /** The first of these batches without a marked zone, or their end. */
  private int endOfMarked(PassKernels.Array marks, int from, int end) {
    double[] data = CpuArray.of(marks.data());
    for (int batch = from; batch < end; batch++) {
      boolean marked = false;
      for (int at = ORIGIN + batch * lanes; at < ORIGIN + (batch + 1) * lanes; at++) {
        marked |= data[at] > 0;
      }
      if (!marked) {
        return batch;
      }
    }
    return end;
  }

  private void run(
      PassScripts current, Frame frame, List<PassKernels.Array> arrays, int from, int to) {
    for (int k = 0; from < to && k < arrays.size(); k++) {
      PassKernels.Array array = arrays.get(k);
      frame.bind(
          PassPlan.ARRAYS + k, array.data(), (from * array.perZone() + array.first()) * lanes);
    }
    frame.origins[Frame.CURSOR] = 2 * from;
    for (int left = to - from; left > 0; left -= left < PassScripts.MANY ? 1 : PassScripts.MANY) {
      (left < PassScripts.MANY ? current.one : current.many).run(frame);
    }
  }

  private void clearPadding(PassKernels.Array array) {
    double[] data = CpuArray.of(array.data());
    for (int zone = zones; zone % lanes != 0; zone++) {
      for (int item = 0; item < array.perZone(); item++) {
        data[ORIGIN + batching.at(zone, array.perZone(), item)] = 0;
      }
    }
  }
}
