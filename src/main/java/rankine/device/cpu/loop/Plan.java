package rankine.device.cpu.loop;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A kernel for one batch of zones: a flat list of stages, and the scratch space they share. */
public final class Plan {
  private final int lanes;
  private CompiledLoop[] stages = {};
  private int[][] starts = {};
  private final int[] aheads = new int[Frame.SLOTS];
  private int scratchVectors;
  private long steps;
  private @Nullable Script alone;

  public Plan(int lanes) {
    this.lanes = lanes;
  }

  public int lanes() {
    return lanes;
  }

  /** Reserves scratch space. Odd strides keep fields and terms out of each other's cache sets. */
  public Region scratch(int fields, int terms, int items) {
    int termStride = items | 1;
    int fieldStride = (terms * termStride) | 1;
    Region region = new Region(Frame.SCRATCH, scratchVectors, fieldStride, termStride, 1);
    scratchVectors += fields * fieldStride;
    return region;
  }

  public Region scratch(int items) {
    return scratch(1, 1, items);
  }

  public int scratchDoubles() {
    return scratchVectors * lanes;
  }

  /** Makes later loops fetch a slot's memory into the cache that many vectors before its use. */
  public void streams(int slot, int ahead) {
    aheads[slot] = ahead;
  }

  int ahead(int slot) {
    return aheads[slot];
  }

  /** Starts a loop nest, which joins this plan when it ends. */
  public LoopBuilder loop(int... counts) {
    return new LoopBuilder(this, counts);
  }

  void append(CompiledLoop stage, int[] walkStarts) {
    stages = Arrays.copyOf(stages, stages.length + 1);
    starts = Arrays.copyOf(starts, stages.length);
    stages[stages.length - 1] = stage;
    starts[stages.length - 1] = walkStarts;
    long trips = 1;
    for (int count : stage.loop().counts()) {
      trips *= count == Loop.FROM_FRAME ? 1 : count;
    }
    steps += trips * stage.loop().body().steps().size();
  }

  /**
   * Appends the stages from {@code first} up to {@code end} again, walk i moved by {@code
   * shifts[i]} vectors.
   */
  public void repeat(int first, int end, int[] shifts) {
    for (int stage = first; stage < end; stage++) {
      int[] moved = starts[stage].clone();
      for (int walk = 0; walk < moved.length; walk++) {
        moved[walk] += shifts[walk] * lanes;
      }
      append(stages[stage], moved);
    }
  }

  public List<CompiledLoop> stages() {
    return List.of(stages);
  }

  /** The stages of all, each once. */
  public static Set<CompiledLoop> stages(Collection<Plan> plans) {
    Set<CompiledLoop> stages = new LinkedHashSet<>();
    for (Plan plan : plans) {
      stages.addAll(plan.stages());
    }
    return stages;
  }

  /** The work of a run, with one trip through a frame's range. */
  long steps() {
    return steps;
  }

  void appendTo(IntArrayList words) {
    for (int i = 0; i < stages.length; i++) {
      words.add(stages[i].word());
      words.add(starts[i], 0, starts[i].length);
    }
  }

  public void run(Frame frame) {
    Script script = alone;
    if (script == null) {
      script = new ScriptBuilder().call(this).build();
      alone = script;
    }
    script.run(frame);
  }
}
