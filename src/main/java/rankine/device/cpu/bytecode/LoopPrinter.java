package rankine.device.cpu.bytecode;

import com.carrotsearch.hppc.IntArrayList;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.function.IntConsumer;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.expr.Program;

/** Prints a {@link Loop} as a subclass of {@link LoopCode}. */
public final class LoopPrinter {

  private static final ClassDesc FRAME = ClassDesc.of(Frame.class.getName());
  private static final ClassDesc INT = ConstantDescs.CD_int;
  private static final ClassDesc INTS = INT.arrayType();
  private static final int FRAME_ARGUMENT = 1;
  private static final int WORDS_ARGUMENT = 2;
  private static final int AT_ARGUMENT = 3;

  private final Loop loop;
  private final Dialect dialect;
  private final CodeBuilder code;

  /** The local variable that holds each slot's array, or 0 if the slot is not used. */
  private final int[] arrays = new int[Frame.SLOTS];

  private LoopPrinter(Loop loop, Dialect dialect, CodeBuilder code) {
    this.loop = loop;
    this.dialect = dialect;
    this.code = code;
  }

  public static byte[] print(Loop loop, Dialect dialect) {
    MethodTypeDesc run = MethodTypeDesc.of(ConstantDescs.CD_void, FRAME, INTS, INT);
    return GeneratedKernel.print(
        LoopCode.class,
        dialect.className() + loop.signature(),
        run,
        code -> new LoopPrinter(loop, dialect, code).method());
  }

  public static LoopCode load(Loop loop, Dialect dialect) {
    return GeneratedKernel.load(LoopCode.class, print(loop, dialect));
  }

  private void method() {
    int[] starts = new int[loop.walks().size()];
    for (int i = 0; i < starts.length; i++) {
      int slot = loop.walks().get(i).slot();
      if (arrays[slot] == 0) {
        arrays[slot] = code.allocateLocal(TypeKind.REFERENCE);
        code.aload(FRAME_ARGUMENT).getfield(FRAME, "arrays", ConstantDescs.CD_double.arrayType(2));
        code.loadConstant(slot).aaload().astore(arrays[slot]);
      }
      code.aload(FRAME_ARGUMENT).getfield(FRAME, "origins", INTS).loadConstant(slot).iaload();
      code.aload(WORDS_ARGUMENT).iload(AT_ARGUMENT).loadConstant(i).iadd().iaload().iadd();
      if (loop.walks().get(i).column() == Loop.StridedAccess.DIRECT && !loop.isOpen()) {
        // A known range lets the JIT compiler fold each constant offset into its instruction.
        code.loadConstant(Integer.MAX_VALUE).iand().loadConstant(CpuArray.MAX_INDEX);
        code.invokestatic(ClassDesc.of("java.lang.Math"), "min", MethodTypeDesc.of(INT, INT, INT));
      }
      starts[i] = keep();
    }
    repeat(dialect.passes(loop.lanes()), lane -> nest(0, shifted(starts, lane)));
    code.return_();
  }

  /** Moves the int on the stack into a new local variable. */
  private int keep() {
    int local = code.allocateLocal(TypeKind.INT);
    code.istore(local);
    return local;
  }

  private int[] shifted(int[] starts, int lane) {
    int[] shifted = new int[starts.length];
    for (int i = 0; i < starts.length; i++) {
      code.iload(starts[i]).iload(lane).iadd();
      shifted[i] = keep();
    }
    return shifted;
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

  private void nest(int level, int[] starts) {
    if (level == loop.counts().size()) {
      body(starts);
      return;
    }
    repeat(
        loop.counts().get(level),
        counter -> {
          int[] moved = new int[starts.length];
          for (int i = 0; i < starts.length; i++) {
            Loop.StridedAccess walk = loop.walks().get(i);
            code.iload(starts[i]);
            if (walk.column() == Loop.StridedAccess.DIRECT) {
              code.iload(counter).loadConstant(walk.strides().get(level) * loop.lanes()).imul();
            } else {
              code.aload(FRAME_ARGUMENT).getfield(FRAME, "table", INTS);
              code.iload(counter).iconst_2().imul().loadConstant(walk.column()).iadd().iaload();
            }
            code.iadd();
            moved[i] = keep();
          }
          nest(level + 1, moved);
        });
  }

  /**
   * Stores each result as soon as it exists, which frees its register; mere copies go last. Local
   * variables are used again, as the JIT compiler copies all of them at each call that it inlines.
   */
  private void body(int[] starts) {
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
        case INPUT -> dialect.load(code, () -> address(loop.loads().get(step.input()), starts));
        default -> dialect.operate(code, step.op(), operands);
      }
      locals[i] = free.isEmpty() ? code.allocateLocal(dialect.kind()) : free.removeLast();
      code.storeLocal(dialect.kind(), locals[i]);
      if (!step.isLeaf()) {
        store(i, locals[i], starts);
      }
      if (lastUses[i] == i) {
        free.add(locals[i]);
      }
    }
    for (int i = 0; i < locals.length; i++) {
      if (steps.get(i).isLeaf()) {
        store(i, locals[i], starts);
      }
    }
  }

  private void store(int step, int local, int[] starts) {
    for (int k = 0; k < loop.stores().size(); k++) {
      Loop.Access access = loop.stores().get(k);
      if (loop.body().outputs().get(k) == step) {
        dialect.store(code, () -> address(access, starts), local);
      }
    }
  }

  private void address(Loop.Access access, int[] starts) {
    code.aload(arrays[loop.walks().get(access.walk()).slot()]).iload(starts[access.walk()]);
    code.loadConstant(access.offset() * loop.lanes()).iadd();
  }
}
