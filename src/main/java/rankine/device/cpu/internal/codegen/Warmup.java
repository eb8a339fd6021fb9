package rankine.device.cpu.internal.codegen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import rankine.support.Team;

/**
 * Brings stages onto SIMD code. Until the optimising compiler has been over it, Vector API code
 * makes an object of every vector and is far slower than scalar code, so each stage is exercised on
 * dummy data until it allocates nothing, and only then put to work.
 */
public final class Warmup {
  private static final int FRAME_TRIPS = 64;

  private Warmup() {}

  /** Promotes the stages, unless told to stop; returns how many the JVM would not compile. */
  public static int promote(Collection<Stage> stages, int threads, BooleanSupplier stop) {
    List<Stage> waiting = new ArrayList<>(stages);
    // The longest compilations go first, so that the threads end together.
    waiting.sort(Comparator.comparingInt(stage -> -stage.loop().body().steps().size()));
    AtomicInteger next = new AtomicInteger();
    AtomicInteger failures = new AtomicInteger();
    try (Team team = new Team(threads)) {
      team.run(
          threads,
          _ -> {
            for (int i = next.getAndIncrement(); i < waiting.size(); i = next.getAndIncrement()) {
              if (failures.get() > 0 || !promote(waiting.get(i), stop)) {
                failures.incrementAndGet();
              }
            }
          });
    }
    return failures.get();
  }

  private static boolean promote(Stage stage, BooleanSupplier stop) {
    Loop loop = stage.loop();
    if (stage.isPromoted() || loop.lanes() == 1) {
      return true;
    }

    Frame frame = new Frame(loop.extent(FRAME_TRIPS) * loop.lanes());
    Arrays.fill(frame.arrays, frame.scratch);
    frame.table = new int[2 * FRAME_TRIPS];
    int[] starts = new int[loop.walks().size()];
    LoopCode code = LoopPrinter.load(loop, new SimdDialect(loop.lanes()));
    IntPredicate exercise =
        call -> {
          // Empty and short ranges must be seen too, or their first use would discard compiled
          // code.
          frame.to = call % 4 == 0 ? FRAME_TRIPS : call % 4 - 1;
          code.run(frame, starts);
          return frame.to > 0;
        };
    boolean compiled = GeneratedKernel.compiles(exercise, stop);
    if (compiled) {
      stage.promote(code);
    }
    return compiled;
  }
}
