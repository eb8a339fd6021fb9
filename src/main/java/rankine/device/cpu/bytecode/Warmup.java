package rankine.device.cpu.bytecode;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import rankine.device.cpu.loop.CompiledLoop;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.x86.Processor;
import rankine.support.Notices;
import rankine.support.Text;
import rankine.support.threads.Background;
import rankine.support.threads.Team;

/**
 * Brings stages onto the Vector API, where there is no machine code. Until the optimising compiler
 * has been over it, Vector API code makes an object of every vector and is far slower than scalar
 * code, so each stage is exercised on dummy data until it allocates nothing, and only then put to
 * work.
 */
public final class Warmup {
  private static final int FRAME_TRIPS = 16;

  /** The JVM options have any loop compiled within so many calls, even one without vectors. */
  private static final int LEAST_CALLS = 6;

  /** With fewer quadrature points, a run starts on scalar code and does not wait for SIMD. */
  private static final long POINTS_WORTH_WAITING = 20_000;

  /** How long such a run may last before compiling SIMD code beside it pays. */
  private static final Duration SHORT_RUN = Duration.ofMillis(1200);

  private final boolean needed;
  private final int threads;
  private final Notices notices;
  private volatile boolean stopped;
  private volatile boolean failed;
  private boolean noted;

  public Warmup(int lanes, int threads, Notices notices) {
    needed = lanes > 1 && Processor.lanes() == 0;
    this.threads = threads;
    this.notices = notices;
  }

  /** Starts on the plans for about that many points, and returns what waits, if that pays. */
  public Runnable start(Supplier<List<Plan>> plans, long points) {
    if (!needed) {
      return () -> {};
    }
    boolean awaited = points >= POINTS_WORTH_WAITING;
    if (!noted) {
      noted = true;
      notices.note("the kernels run on the Vector API, as " + Processor.obstacle() + ".");
      if (!awaited) {
        notices.note(
            "a problem this small starts on scalar code, and moves to SIMD if it runs for long.");
      }
    }
    Background<Integer> work = new Background<>("warm-up", () -> warmUp(plans.get(), awaited));
    return awaited ? work::get : () -> {};
  }

  /** Whether the JVM has left any loop on scalar code. */
  public boolean hasFailed() {
    return failed;
  }

  public void stop() {
    stopped = true;
  }

  private int warmUp(List<Plan> plans, boolean awaited) {
    if (!awaited) {
      LockSupport.parkNanos(SHORT_RUN.toNanos());
    }
    int failures = stopped ? 0 : promote(plans, awaited ? Math.min(threads, 8) : 1, () -> stopped);
    if (failures > 0 && !stopped) {
      failed = true;
      notices.warn(
          Text.count(failures, "loop")
              + " stay on scalar code, which is several times slower: this JVM did"
              + " not compile their SIMD form. Use HotSpot with its C2 compiler enabled.");
    }
    return failures;
  }

  /** Promotes the loops and then their chains; returns how many the JVM would not compile. */
  private static int promote(List<Plan> plans, int threads, BooleanSupplier stop) {
    List<Routine> loops =
        Plan.stages(plans).stream()
            .map(CompiledLoop::routine)
            .distinct()
            // The longest compilations go first, so that the threads end together.
            .sorted(Comparator.comparingInt(one -> -one.loops.getFirst().body().steps().size()))
            .toList();
    List<Routine> chains =
        plans.stream().flatMap(plan -> Routine.chains(plan.stages()).stream()).distinct().toList();
    AtomicInteger failures = new AtomicInteger();
    try (Team team = new Team(threads)) {
      promote(loops, team, failures, stop);
      if (failures.get() == 0) {
        promote(chains, team, failures, stop);
      }
    }
    return failures.get();
  }

  private static void promote(
      List<Routine> waiting, Team team, AtomicInteger failures, BooleanSupplier stop) {
    AtomicInteger next = new AtomicInteger();
    team.run(
        team.size(),
        _ -> {
          for (int i = next.getAndIncrement(); i < waiting.size(); i = next.getAndIncrement()) {
            if (failures.get() > 0 || !promote(waiting.get(i), stop)) {
              failures.incrementAndGet();
            }
          }
        });
  }

  private static boolean promote(Routine routine, BooleanSupplier stop) {
    if (routine.isPromoted()) {
      return true;
    }
    Optional<LoopCode> code =
        routine.links.isEmpty()
            ? compiled(routine.loops.getFirst(), stop)
            : compiled(Chain.of(routine.links), routine, stop);
    code.ifPresent(routine::promote);
    return code.isPresent();
  }

  /**
   * The loop's fastest form, once the JVM has compiled it; nothing if it does not, or on a stop.
   */
  public static Optional<LoopCode> compiled(Loop loop, BooleanSupplier stop) {
    return compiled(
        LoopPrinter.load(loop, IntrinsicDialect.orApi(loop.lanes())), Routine.of(loop), stop);
  }

  private static Optional<LoopCode> compiled(LoopCode code, Routine routine, BooleanSupplier stop) {
    Frame frame =
        new Frame(
            routine.loops.stream()
                .mapToLong(loop -> (long) loop.extent(FRAME_TRIPS) * loop.lanes())
                .max()
                .orElseThrow());
    frame.table = new int[2 * FRAME_TRIPS];
    int[] operands = new int[routine.operands];
    IntPredicate exercise =
        call -> {
          // Empty and short ranges must be seen too, or their first use would discard compiled
          // code.
          int trips = call % 4 == 3 ? FRAME_TRIPS : call % 4;
          frame.range(0, trips);
          code.run(frame, operands, 0);
          return trips > 0 && call >= LEAST_CALLS;
        };
    return GeneratedKernel.compiles(exercise, stop) ? Optional.of(code) : Optional.empty();
  }
}
