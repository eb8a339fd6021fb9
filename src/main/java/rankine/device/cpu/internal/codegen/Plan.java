package rankine.device.cpu.internal.codegen;

import java.util.Arrays;
import java.util.List;

/** A kernel for one batch of zones: a flat list of stages, and the scratch space they share. */
public final class Plan {
  private final int lanes;
  private Stage[] stages = {};
  private int[][] starts = {};
  private int scratchVectors;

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

  /** Starts a loop nest, which joins this plan when it ends. */
  public LoopBuilder loop(int... counts) {
    return new LoopBuilder(this, counts);
  }

  void append(Stage stage, int[] walkStarts) {
    stages = Arrays.copyOf(stages, stages.length + 1);
    starts = Arrays.copyOf(starts, stages.length);
    stages[stages.length - 1] = stage;
    starts[stages.length - 1] = walkStarts;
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

  public List<Stage> stages() {
    return List.of(stages);
  }

  public void run(Frame frame) {
    for (int i = 0; i < stages.length; i++) {
      stages[i].run(frame, starts[i]);
    }
  }
}
