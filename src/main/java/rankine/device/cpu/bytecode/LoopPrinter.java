package rankine.device.cpu.bytecode;

import com.carrotsearch.hppc.IntArrayList;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.expr.Program;

/** Prints a {@link Loop} as a subclass of {@link LoopCode}. */
public final class LoopPrinter {
  private static final ClassDesc FRAME = LoopCode.FRAME;
  private static final ClassDesc INT = ConstantDescs.CD_int;
  private static final ClassDesc MATH = ClassDesc.of("java.lang.Math");
  private static final ClassDesc INTS = INT.arrayType();
  private static final int FRAME_ARGUMENT = 1;
  private static final int WORDS_ARGUMENT = 2;
  private static final int AT_ARGUMENT = 3;

  private final Loop loop;
  private final Dialect dialect;
  private final CodeBuilder code;
  private final List<Integer> slots;

  /** The local variables that hold each slot's array and its origin, or 0 if it is not used. */
  private final int[] arrays = new int[Frame.SLOTS];

  private final int[] origins = new int[Frame.SLOTS];

  /** The walks by which anything is loaded or stored. */
  private final BitSet used = new BitSet();

  private LoopPrinter(Loop loop, Dialect dialect, CodeBuilder code) {
    this.loop = loop;
    this.dialect = dialect;
    this.code = code;
    slots = loop.slots();
    loop.loads().forEach(access -> used.set(access.walk()));
    loop.stores().forEach(access -> used.set(access.walk()));
  }

  public static byte[] print(Loop loop, Dialect dialect) {
    return GeneratedKernel.print(
        LoopCode.class,
        dialect.className() + loop.signature(),
        LoopCode.RUN,
        code -> new LoopPrinter(loop, dialect, code).method());
  }

  public static LoopCode load(Loop loop, Dialect dialect) {
    return GeneratedKernel.load(LoopCode.class, print(loop, dialect));
  }

  private void method() {
    if (dialect.className().startsWith(LoopCode.HOT)) {
      LoopCode.shunFirstCompiler(code);
    }
    int[] starts = new int[loop.walks().size()];
    for (int i = used.nextSetBit(0); i >= 0; i = used.nextSetBit(i + 1)) {
      int slot = loop.walks().get(i).slot();
      if (arrays[slot] == 0) {
        findSlot(slot);
      }
      word(i).iload(origins[slot]).iadd();
      if (!dialect.countsBytes() && !loop.isOpen()) {
        // A known range lets the JIT compiler fold each constant offset into its instruction.
        code.loadConstant(Integer.MAX_VALUE).iand().loadConstant(CpuArray.MAX_INDEX);
        code.invokestatic(MATH, "min", MethodTypeDesc.of(INT, INT, INT));
      }
      starts[i] = keep();
    }
    repeat(dialect.passes(loop.lanes()), lane -> nest(0, starts, everywhere(lane)));
    code.return_();
  }

  private CodeBuilder word(int number) {
    return code.aload(WORDS_ARGUMENT).iload(AT_ARGUMENT).loadConstant(number).iadd().iaload();
  }

  private void findSlot(int slot) {
    word(loop.walks().size() + slots.indexOf(slot));
    int actual = keep();
    arrays[slot] = code.allocateLocal(TypeKind.REFERENCE);
    code.aload(FRAME_ARGUMENT).getfield(FRAME, "arrays", ConstantDescs.CD_double.arrayType(2));
    code.iload(actual).aaload().astore(arrays[slot]);
    code.aload(FRAME_ARGUMENT).getfield(FRAME, "origins", INTS).iload(actual).iaload();
    origins[slot] = keep();
  }

  /** Moves the int on the stack into a new local variable. */
  private int keep() {
    int local = code.allocateLocal(TypeKind.INT);
    code.istore(local);
    return local;
  }

  private int[] everywhere(int local) {
    int[] all = new int[loop.walks().size()];
    Arrays.fill(all, local);
    return all;
  }

  /** Prints a counted loop, handing its counter's local variable to the body. */
  private void repeat(int count, IntConsumer body) {
    if (count == Loop.FROM_FRAME) {
      code.aload(FRAME_ARGUMENT).getfield(FRAME, "origins", INTS).loadConstant(Frame.FROM).iaload();
      code.aload(FRAME_ARGUMENT).getfield(FRAME, "origins", INTS).loadConstant(Frame.TO).iaload();
    } else {
      code.iconst_0().loadConstant(count);
    }
    int end = keep();
    int counter = keep();
    if (count == 1) {
      body.accept(counter);
      return;
    }
    Label top = code.newBoundLabel();
    Label done = code.newLabel();
    code.iload(counter).iload(end).if_icmpge(done);
    body.accept(counter);
    code.iinc(counter, 1).goto_(top).labelBinding(done);
  }

  /** Each walk has come to the sum of its two local variables, of which the second moves faster. */
  private void nest(int level, int[] slow, int[] fast) {
    if (level == loop.counts().size()) {
      int[] indices = new int[slow.length];
      used.stream().forEach(i -> indices[i] = index(slow[i], fast[i]));
      body(indices);
      return;
    }
    int[] starts = new int[slow.length];
    for (int i = used.nextSetBit(0); i >= 0; i = used.nextSetBit(i + 1)) {
      code.iload(slow[i]).iload(fast[i]).iadd();
      starts[i] = keep();
    }
    repeat(
        loop.counts().get(level),
        counter -> {
          int[] moves = new int[starts.length];
          for (int i = used.nextSetBit(0); i >= 0; i = used.nextSetBit(i + 1)) {
            Loop.StridedAccess walk = loop.walks().get(i);
            if (walk.column() == Loop.StridedAccess.DIRECT) {
              code.iload(counter).loadConstant(walk.strides().get(level) * loop.lanes()).imul();
            } else {
              code.aload(FRAME_ARGUMENT).getfield(FRAME, "table", INTS);
              code.iload(counter).iconst_2().imul().loadConstant(walk.column()).iadd().iaload();
            }
            moves[i] = keep();
          }
          nest(level + 1, starts, moves);
        });
  }

  /**
   * Forms a {@link Dialect.Place}'s index once in a trip, as HotSpot by default compiles no method
   * of over 8,000 bytes. With the terms widened apart, it takes the slow one out of the loop.
   */
  private int index(int slow, int fast) {
    if (!dialect.countsBytes()) {
      code.iload(slow).iload(fast).iadd();
      return keep();
    }
    int bytes = code.allocateLocal(TypeKind.LONG);
    code.iload(slow).i2l().loadConstant(3).lshl();
    code.iload(fast).i2l().loadConstant(3).lshl().ladd().lstore(bytes);
    return bytes;
  }

  /**
   * Stores each result as soon as it exists, which frees its register; mere copies go last. Local
   * variables are used again, as the JIT compiler copies all of them at each call that it inlines.
   */
  private void body(int[] indices) {
    List<Program.Step> steps = loop.body().steps();
    int[] lastUses = new int[steps.size()];
    for (int i = 0; i < lastUses.length; i++) {
      lastUses[i] = i;
      for (int operand : steps.get(i).operands()) {
        lastUses[operand] = i;
      }
    }
    for (int output : loop.body().outputs()) {
      lastUses[output] = steps.get(output).isLeaf() ? steps.size() : lastUses[output];
    }
    int[] locals = new int[steps.size()];
    IntArrayList free = new IntArrayList();
    for (int i = 0; i < locals.length; i++) {
      Program.Step step = steps.get(i);
      int[] operands = new int[step.operands().size()];
      for (int k = 0; k < operands.length; k++) {
        int operand = step.operands().get(k);
        operands[k] = locals[operand];
        if (lastUses[operand] == i && !free.contains(operands[k])) {
          free.add(operands[k]);
        }
      }
      switch (step.op()) {
        case CONSTANT -> dialect.constant(code, step.value());
        case INPUT -> dialect.load(code, place(loop.loads().get(step.input()), indices));
        default -> dialect.operate(code, step.op(), operands);
      }
      locals[i] = free.isEmpty() ? code.allocateLocal(dialect.kind()) : free.removeLast();
      code.storeLocal(dialect.kind(), locals[i]);
      if (!step.isLeaf()) {
        store(i, locals[i], indices);
      }
      if (lastUses[i] == i) {
        free.add(locals[i]);
      }
    }
    for (int i = 0; i < locals.length; i++) {
      if (steps.get(i).isLeaf()) {
        store(i, locals[i], indices);
      }
    }
  }

  private void store(int step, int local, int[] indices) {
    for (int k = 0; k < loop.stores().size(); k++) {
      Loop.Access access = loop.stores().get(k);
      if (loop.body().outputs().get(k) == step) {
        dialect.store(code, place(access, indices), local);
      }
    }
  }

  private Dialect.Place place(Loop.Access access, int[] indices) {
    return new Dialect.Place(
        arrays[loop.walks().get(access.walk()).slot()],
        indices[access.walk()],
        access.offset() * loop.lanes());
  }
}
