package rankine.device.cpu.x86;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import rankine.device.cpu.loop.CompiledLoop;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Script;
import rankine.support.RunFailedException;
import rankine.support.threads.Background;

/**
 * The process's routines, one for each word of a {@link Script}. Each ends by jumping to the next.
 *
 * <p>The arrays stay on the Java heap, which a critical call allows. Such a call holds up the
 * collector, so no routine waits for long, and a long script runs in short passages.
 */
@SuppressWarnings("restricted")
public final class MachineCode {
  private static final int MOST_WORDS = 1 << 22;

  /** By word: the address of its routine. */
  private static final MemorySegment ROUTINES = CodeMemory.allocate((long) MOST_WORDS * Long.BYTES);

  private static final long ROUTINES_ADDRESS = ROUTINES.address();
  private static final BitSet INSTALLED = new BitSet();
  private static final MemorySegment ENTRY = installControl();

  /** Each array in a call costs some nanoseconds, and a plain run's calls have at most so many. */
  private static final int FEW = 10;

  private static final MethodHandle CALL_WITH_FEW = callHandle(FEW);

  private static final MemorySegment NOTHING = MemorySegment.ofArray(new int[] {Script.STOP});

  // A handle's first call initialises its stub. Code that is compiled before that would try again
  // in every call, with an atomic write for which all threads contend.
  static {
    if (isAllowed()) {
      run(NOTHING, 0, NOTHING, new Frame(0));
    }
  }

  private MachineCode() {}

  /** Whether the system lets a process run code of its own making. */
  public static boolean isAllowed() {
    return ENTRY.address() != 0;
  }

  private static MemorySegment installControl() {
    Map<Integer, byte[]> routines = new LinkedHashMap<>();
    routines.put(MOST_WORDS - 1, ControlRoutines.entry());
    for (int word = 0; word < Script.FIRST_STAGE; word++) {
      routines.put(word, ControlRoutines.of(word));
    }
    MemorySegment pages = write(routines);
    return CodeMemory.seal(pages) ? pages : MemorySegment.NULL;
  }

  private static MemorySegment write(Map<Integer, byte[]> routines) {
    long bytes = 0;
    for (byte[] routine : routines.values()) {
      bytes += routine.length;
    }
    MemorySegment pages = CodeMemory.allocate(bytes);
    long at = 0;
    for (Map.Entry<Integer, byte[]> routine : routines.entrySet()) {
      pages.asSlice(at).copyFrom(MemorySegment.ofArray(routine.getValue()));
      long[] address = {pages.address() + at};
      ROUTINES
          .asSlice((long) routine.getKey() * Long.BYTES)
          .copyFrom(MemorySegment.ofArray(address));
      at += routine.getValue().length;
    }
    return pages;
  }

  private static MethodHandle callHandle(int arrays) {
    MemoryLayout[] arguments = new MemoryLayout[6 + arrays];
    Arrays.fill(arguments, ValueLayout.ADDRESS);
    arguments[1] = ValueLayout.JAVA_LONG;
    arguments[4] = ValueLayout.JAVA_LONG;
    arguments[5] = ValueLayout.JAVA_LONG;
    return Linker.nativeLinker()
        .downcallHandle(FunctionDescriptor.ofVoid(arguments), Linker.Option.critical(true));
  }

  /** Gives those stages their routines that have none yet. */
  public static synchronized void install(Collection<CompiledLoop> stages) {
    Map<Integer, byte[]> routines = new LinkedHashMap<>();
    for (CompiledLoop stage : stages) {
      if (!INSTALLED.get(stage.word()) && !routines.containsKey(stage.word())) {
        routines.put(stage.word(), LoopEmitter.emit(stage.loop()));
      }
    }
    if (!routines.isEmpty() && !CodeMemory.seal(write(routines))) {
      throw new RunFailedException("the system refused to run more generated code.");
    }
    for (int word : routines.keySet()) {
      INSTALLED.set(word);
    }
  }

  /** Runs a script, whose stages are installed, from that word to the next stop. */
  public static void run(MemorySegment script, int first, MemorySegment table, Frame frame) {
    long at = (long) first * Integer.BYTES;
    if (frame.segmentCount() > FEW) {
      Wide.run(script, at, table, frame);
      return;
    }
    MemorySegment[] a = frame.segments;
    try {
      CALL_WITH_FEW.invokeExact(
          ENTRY,
          script,
          at,
          frame.originsSegment,
          table,
          ROUTINES_ADDRESS,
          0L,
          a[0],
          a[1],
          a[2],
          a[3],
          a[4],
          a[5],
          a[6],
          a[7],
          a[8],
          a[9]);
    } catch (Throwable e) {
      throw Background.unchecked(e);
    }
  }

  /** The call with all arrays. Linking it takes 20 ms, and waits for its first use. */
  private static final class Wide {
    private static final MethodHandle CALL = callHandle(Frame.SLOTS);

    static {
      run(NOTHING, 0, NOTHING, new Frame(0));
    }

    static void run(MemorySegment script, long at, MemorySegment table, Frame frame) {
      MemorySegment[] a = frame.segments;
      try {
        CALL.invokeExact(
            ENTRY,
            script,
            at,
            frame.originsSegment,
            table,
            ROUTINES_ADDRESS,
            0L,
            a[0],
            a[1],
            a[2],
            a[3],
            a[4],
            a[5],
            a[6],
            a[7],
            a[8],
            a[9],
            a[10],
            a[11],
            a[12],
            a[13],
            a[14],
            a[15],
            a[16],
            a[17],
            a[18],
            a[19],
            a[20],
            a[21],
            a[22],
            a[23]);
      } catch (Throwable e) {
        throw Background.unchecked(e);
      }
    }
  }
}
