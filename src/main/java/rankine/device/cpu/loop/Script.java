package rankine.device.cpu.loop;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.x86.MachineCode;
import rankine.device.cpu.x86.Processor;
import rankine.support.threads.Meanwhile;

/**
 * One thread's work as a row of words, each followed by its operands: a stage's word by the starts
 * of its walks. Machine code goes through a whole passage without coming back to Java, which leaves
 * the JIT compiler nothing to do.
 */
public final class Script {
  /** Ends a passage. */
  public static final int STOP = 0;

  /** Slot, origin: moves a slot's origin. */
  public static final int SEEK = 1;

  /** From, to: sets the range of the loops that take theirs from the frame. */
  public static final int RANGE = 2;

  /** Place: goes on there until {@link #RETURN}. Calls do not nest. */
  public static final int CALL = 3;

  public static final int RETURN = 4;

  /**
   * Slot, index, lines: asks for so many cache lines that another core has written. Bytecode
   * cannot.
   */
  public static final int FETCH = 5;

  /** The same for lines that others have read, and that this core will write. */
  public static final int CLAIM = 6;

  /**
   * Slot, first, own, parts: waits until so many slots of a barrier, from the first index on, start
   * with the same bits as the one at the own index. After some tens of microseconds it leaves the
   * wait to Java. Only machine code can.
   */
  public static final int AWAIT = 7;

  /** Slot, distance: moves a slot's origin, or the frame's cursor, by that much. */
  public static final int ADVANCE = 8;

  /**
   * Place, base: sets the range to the table's two numbers that far from the frame's cursor, each
   * plus the base.
   */
  public static final int LISTED = 9;

  public static final int FIRST_STAGE = 10;

  private final int[] words;
  private final int[] passages;
  private final MemorySegment wordsSegment;
  private final MemorySegment tableSegment;

  /** Null for machine code. */
  private final @Nullable Interpreter interpreter;

  /** With the plan that the words have at each place. */
  Script(int[] words, int[] passages, int[] table, Map<Integer, Plan> plans) {
    this.words = words;
    this.passages = passages;
    wordsSegment = MemorySegment.ofArray(words);
    tableSegment = MemorySegment.ofArray(table);
    Set<CompiledLoop> stages = Plan.stages(plans.values());
    int widest = 1;
    for (CompiledLoop stage : stages) {
      widest = Math.max(widest, stage.loop().lanes());
    }
    interpreter = widest <= Processor.lanes() ? null : new Interpreter(words, table, plans);
    if (interpreter == null) {
      MachineCode.install(stages);
    }
  }

  public void run(Frame frame) {
    run(frame, null);
  }

  /** With what finishes a long {@link #AWAIT}, and is given its first index. */
  void run(Frame frame, @Nullable IntConsumer longWait) {
    for (int first : passages) {
      if (first != passages[0]) {
        Meanwhile.attend();
      }
      if (interpreter == null) {
        MachineCode.run(wordsSegment, first, tableSegment, frame);
      } else {
        interpreter.run(first, frame);
      }
      while (longWait != null && frame.origins[Frame.RESUME] != 0) {
        int next = frame.origins[Frame.RESUME] / Integer.BYTES;
        frame.origins[Frame.RESUME] = 0;
        longWait.accept(words[next - 3]);
        MachineCode.run(wordsSegment, next, tableSegment, frame);
      }
    }
  }
}
