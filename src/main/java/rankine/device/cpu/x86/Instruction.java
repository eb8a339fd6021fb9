package rankine.device.cpu.x86;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.x86.Assembler.Packed;
import rankine.device.expr.Op;
import rankine.device.expr.Program;

/**
 * One vector instruction of a loop's body, before it has registers. Each rounds as the {@link
 * Program}'s step does, so the bits are those of the other dialects.
 *
 * @param result for a store, the input that it overwrites, if the body reads one there
 * @param target where a store goes
 * @param signs of an FMA: 1 if it subtracts its addend, and 2 more if it negates its product
 */
record Instruction(
    Packed kind, @Nullable Value result, Loop.@Nullable Access target, int signs, Value... in) {
  /** The body's instructions. A blend reads what it leaves, what it takes, and the comparison. */
  static List<Instruction> select(Loop loop, boolean masks) {
    return new Selection(loop, masks).all();
  }

  private static final class Selection {
    private static final Set<Op> SIGNED =
        EnumSet.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.FMA, Op.NEGATE);

    private final Loop loop;
    private final boolean masks;
    private final Value[] values;

    /** By step: whether its result is minus its value. Most readers take that sign for free. */
    private final boolean[] negated;

    private final List<Instruction> chosen = new ArrayList<>();
    private final Map<Loop.Access, Value> inputs = new HashMap<>();
    private final Map<Long, Value> constants = new HashMap<>();
    private final Map<List<Value>, Value> comparisons = new HashMap<>();

    Selection(Loop loop, boolean masks) {
      this.loop = loop;
      this.masks = masks;
      values = new Value[loop.body().steps().size()];
      negated = new boolean[values.length];
    }

    /** Stores each result as soon as it exists, which frees its register; mere copies go last. */
    List<Instruction> all() {
      List<Program.Step> steps = loop.body().steps();
      int[] outputs = new int[loop.stores().size()];
      for (int k = 0; k < outputs.length; k++) {
        outputs[k] = loop.body().outputs().get(k);
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = select(i, steps.get(i));
        for (int k = 0; k < outputs.length; k++) {
          if (outputs[k] == i && !steps.get(i).isLeaf()) {
            store(k, plain(i));
          }
        }
      }
      for (int k = 0; k < outputs.length; k++) {
        if (steps.get(outputs[k]).isLeaf()) {
          store(k, values[outputs[k]]);
        }
      }
      return chosen;
    }

    private void store(int number, Value value) {
      Loop.Access target = loop.stores().get(number);
      append(new Instruction(Packed.STORE, inputs.get(target), target, 0, value));
    }

    /** A step's very result. */
    private Value plain(int step) {
      if (negated[step]) {
        values[step] = compute(Packed.XOR, values[step], constant(Long.MIN_VALUE));
        negated[step] = false;
      }
      return values[step];
    }

    private Value select(int number, Program.Step step) {
      boolean takesSigns = SIGNED.contains(step.op());
      Value[] in = new Value[step.operands().size()];
      int minus = 0;
      for (int k = 0; k < in.length; k++) {
        int operand = step.operands().get(k);
        in[k] = takesSigns ? values[operand] : plain(operand);
        minus |= negated[operand] ? 1 << k : 0;
      }
      boolean isOdd = Integer.bitCount(minus & 3) == 1;
      negated[number] = step.op() == Op.NEGATE ? !isOdd : step.op() == Op.MULTIPLY && isOdd;
      return switch (step.op()) {
        case CONSTANT -> constant(Double.doubleToRawLongBits(step.value()));
        case INPUT -> input(loop.loads().get(step.input()));
        case ADD -> sum(step, minus, in);
        case SUBTRACT -> sum(step, minus ^ 2, in);
        case MULTIPLY -> compute(Packed.MULTIPLY, in);
        case DIVIDE -> compute(Packed.DIVIDE, in);
        case FMA -> compute(Packed.FMA_231, (minus >> 2) | (isOdd ? 2 : 0), in);
        case SQRT -> compute(Packed.SQRT, in);
        case NEGATE -> in[0];
        case ABS -> compute(Packed.AND, in[0], constant(Long.MAX_VALUE));
        case IF_LESS -> ifLess(in[0], in[1], in[2], in[3]);
        case TO_EXPONENT -> compute(Packed.SHIFT_LEFT, in[0], constant(Op.FRACTION_BITS));
        case FROM_EXPONENT ->
            compute(
                Packed.XOR,
                compute(Packed.SHIFT_RIGHT, in[0], constant(Op.FRACTION_BITS)),
                constant(Double.doubleToRawLongBits(0x1p52)));
      };
    }

    /** ±a ± b, with a bit for each minus. -(a + b) would give a zero the wrong sign. */
    private Value sum(Program.Step step, int minus, Value[] in) {
      return switch (minus) {
        case 0 -> compute(Packed.ADD, in);
        case 1 -> compute(Packed.SUBTRACT, in[1], in[0]);
        case 2 -> compute(Packed.SUBTRACT, in);
        default -> compute(Packed.SUBTRACT, plain(step.operands().getFirst()), in[1]);
      };
    }

    private Value input(Loop.Access access) {
      Value value = new Value();
      value.stored = access;
      inputs.put(access, value);
      return value;
    }

    private Value constant(long bits) {
      Value value = constants.get(bits);
      if (value == null) {
        value = new Value();
        value.kept = new Place.Constant(bits);
        constants.put(bits, value);
      }
      return value;
    }

    /** MIN and MAX yield their second operand unless the first is strictly beyond it. */
    private Value ifLess(Value left, Value right, Value then, Value otherwise) {
      if (then == left && otherwise == right) {
        return compute(Packed.MIN, left, right);
      } else if (then == right && otherwise == left) {
        return compute(Packed.MAX, right, left);
      }
      List<Value> pair = List.of(left, right);
      Value less = comparisons.get(pair);
      if (less == null) {
        less = compute(Packed.COMPARE, left, right);
        if (masks) {
          // One mask register serves, and holds the last comparison.
          comparisons.clear();
        }
        comparisons.put(pair, less);
      }
      return masks
          ? compute(Packed.BLEND_BY_MASK, otherwise, then)
          : compute(Packed.BLEND_BY_VECTOR, otherwise, then, less);
    }

    private Value compute(Packed kind, Value... in) {
      return compute(kind, 0, in);
    }

    private Value compute(Packed kind, int signs, Value... in) {
      Value result = new Value();
      append(new Instruction(kind, result, null, signs, in));
      return result;
    }

    private void append(Instruction instruction) {
      for (Value value : instruction.in) {
        value.uses.add(chosen.size());
      }
      chosen.add(instruction);
    }
  }
}
