package rankine.fem.evaluate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import rankine.device.Device;
import rankine.device.DoubleArray;
import rankine.fem.space.Spaces;
import rankine.support.Ints;
import rankine.support.threads.Team;

/**
 * A pass over all zones on the host's threads, which can fill device arrays. It goes in stretches,
 * so the host never holds a whole array of point data for a GPU.
 */
public final class HostSweep {
  private static final int POINTS_PER_BLOCK = 4096;
  private static final int POINTS_PER_STRETCH = 1 << 19;

  private final Spaces spaces;
  private final Team team;
  private final int blockZones;
  private final int stretchZones;
  private final List<Output> outputs = new ArrayList<>();
  private int stretchStart;

  /** A batched device array that the pass fills. */
  public final class Output {
    private final DoubleArray array;
    private final int items;
    private final double[] stretch;

    private Output(DoubleArray array, int items) {
      this.array = array;
      this.items = items;
      stretch =
          new double
              [Math.toIntExact(
                  spaces.batching().length(Math.min(stretchZones, spaces.zoneCount()), items))];
    }

    public void put(ZoneBlock block, double[][] table) {
      block.write(table, stretch, stretchStart);
    }

    public DoubleArray array() {
      return array;
    }
  }

  public HostSweep(Spaces spaces, Team team) {
    this.spaces = spaces;
    this.team = team;
    int points = spaces.shape().points();
    blockZones = Math.clamp(POINTS_PER_BLOCK / points, 4, 256);
    stretchZones =
        Ints.roundUp(
            Math.max(POINTS_PER_STRETCH / points, blockZones * team.size()),
            spaces.batching().lanes());
  }

  /** A new device array with that many numbers for each zone. */
  public Output output(Device device, int items) {
    return output(device.doubles(spaces.batching().length(spaces.zoneCount(), items)), items);
  }

  public Output output(DoubleArray array, int items) {
    Output output = new Output(array, items);
    outputs.add(output);
    return output;
  }

  public void run(Consumer<ZoneBlock> body) {
    ZoneBlock[] blocks =
        Stream.generate(() -> new ZoneBlock(spaces, blockZones))
            .limit(team.size())
            .toArray(ZoneBlock[]::new);
    for (stretchStart = 0; stretchStart < spaces.zoneCount(); stretchStart += stretchZones) {
      int zones = Math.min(stretchZones, spaces.zoneCount() - stretchStart);
      if (zones < stretchZones) {
        outputs.forEach(output -> Arrays.fill(output.stretch, 0));
      }
      // Cores differ in speed, and zones in cost, so each thread takes the next block.
      AtomicInteger next = new AtomicInteger();
      team.run(
          team.partsFor(Math.ceilDiv(zones, blockZones), 1),
          part -> {
            for (int start; (start = next.getAndAdd(blockZones)) < zones; ) {
              blocks[part].moveTo(stretchStart + start, Math.min(blockZones, zones - start));
              body.accept(blocks[part]);
            }
          });
      for (Output output : outputs) {
        output.array.write(
            (long) stretchStart * output.items,
            output.stretch,
            (int) spaces.batching().length(zones, output.items));
      }
    }
  }
}
