package rankine.device.cpu.x86;

import static rankine.device.cpu.x86.Assembler.LINE;
import static rankine.device.cpu.x86.Assembler.RAX;
import static rankine.device.cpu.x86.Assembler.RBX;
import static rankine.device.cpu.x86.Assembler.RCX;
import static rankine.device.cpu.x86.Assembler.RDI;
import static rankine.device.cpu.x86.Assembler.RDX;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.Shuffles;
import rankine.device.cpu.x86.Assembler.General;
import rankine.device.cpu.x86.Assembler.Packed;

/** Emits a {@link Loop} as a routine that finds its walks' starts in the script. */
public final class LoopEmitter {
  /** For the walks. A loop that jumps by the table needs the last three for that. */
  private static final int[] POINTERS = {8, 9, 10, 11, 12, 13, 14, 15, RDI, RDX, RBX};

  private static final int TABLE_CURSOR = RDI;
  private static final int[] COLUMNS = {RDX, RBX};
  private static final int PAIR_BYTES = 2 * Integer.BYTES;

  /** The last vector register. Shuffled loads take those before it, far from a move's own few. */
  private static final int PATTERN = 31;

  private final Loop loop;
  private final Assembler code;
  private final int vectorBytes;
  private final BodyEmitter body;

  /** Null for a walk that the body does not use. */
  private final @Nullable Place[] pointers;

  /** By walk: the vectors by which the start of the frame's range moves it. */
  private final int[] steps;

  private final boolean[] columns = new boolean[COLUMNS.length];
  private final boolean jumps;
  private final List<Loop.Access> shuffled = new ArrayList<>();

  private LoopEmitter(Loop loop) {
    this.loop = loop;
    code = new Assembler(loop.lanes());
    vectorBytes = loop.lanes() * Double.BYTES;
    body = new BodyEmitter(loop, code, this::place);
    for (Loop.StridedAccess walk : loop.walks()) {
      if (walk.column() != Loop.StridedAccess.DIRECT) {
        columns[walk.column()] = true;
      }
    }
    jumps = columns[0] || columns[1];
    for (Loop.Access load : loop.loads()) {
      if (loop.walks().get(load.walk()).shuffled()) {
        shuffled.add(load);
      }
    }
    pointers = new Place[loop.walks().size()];
    IntArrayList used = new IntArrayList();
    for (List<Loop.Access> accesses : List.of(loop.loads(), loop.stores())) {
      for (Loop.Access access : accesses) {
        used.add(access.walk());
      }
    }
    steps = new int[pointers.length];
    for (int walk = 0; walk < steps.length && loop.isOpen(); walk++) {
      steps[walk] = loop.walks().get(walk).strides().getFirst();
    }
    for (Loop.Fetch fetch : loop.fetches()) {
      used.add(fetch.walk());
      steps[fetch.walk()] = fetch.step();
    }
    int taken = 0;
    for (int walk : used.toArray()) {
      if (pointers[walk] == null) {
        pointers[walk] =
            taken < POINTERS.length - (jumps ? 3 : 0)
                ? new Place.Register(POINTERS[taken++])
                : CallBlock.walk(walk);
      }
    }
  }

  public static byte[] emit(Loop loop) {
    return new LoopEmitter(loop).routine();
  }

  private byte[] routine() {
    boolean open = loop.isOpen();
    for (int walk = 0; walk < pointers.length; walk++) {
      if (pointers[walk] != null) {
        point(walk);
      }
    }
    int skip = open ? openRange() : 0;
    if (!loop.counts().isEmpty()) {
      body.pin();
    }
    nest(0);
    body.storeSums();
    if (open) {
      code.land(skip);
    }
    CallBlock.next(code, 1 + pointers.length);
    return code.finish();
  }

  /** pointer = array + 8 (origin + start + from × step). */
  private void point(int number) {
    Loop.StridedAccess walk = loop.walks().get(number);
    code.general(General.LOAD, RCX, CallBlock.ORIGINS);
    if (steps[number] != 0) {
      code.general(General.LOAD_INT, RAX, CallBlock.origin(Frame.FROM));
      code.multiply(RAX, new Place.Register(RAX), steps[number] * loop.lanes());
      code.general(General.ADD_INT, RAX, CallBlock.origin(walk.slot()));
    } else {
      code.general(General.LOAD_INT, RAX, CallBlock.origin(walk.slot()));
    }
    code.general(General.ADD_INT, RAX, CallBlock.word(1 + number));
    code.general(General.WIDEN_INT, RAX, new Place.Register(RAX));
    code.general(General.LOAD, RCX, CallBlock.array(walk.slot()));
    Place pointer = Objects.requireNonNull(pointers[number]);
    int target = pointer instanceof Place.Register register ? register.number() : RAX;
    code.general(General.ADDRESS, target, new Place.Memory(RCX, RAX, 0));
    if (target == RAX) {
      code.general(General.STORE, RAX, pointer);
    }
  }

  /** Sets the outermost counter from the frame's range, and jumps ahead if that is empty. */
  private int openRange() {
    code.general(General.LOAD, RCX, CallBlock.ORIGINS);
    if (jumps) {
      code.general(General.LOAD_INT, RAX, CallBlock.origin(Frame.FROM));
      code.general(General.LOAD, TABLE_CURSOR, CallBlock.TABLE);
      code.general(General.ADDRESS, TABLE_CURSOR, new Place.Memory(TABLE_CURSOR, RAX, 0));
    }
    code.general(General.LOAD_INT, RAX, CallBlock.origin(Frame.TO));
    code.general(General.SUBTRACT_INT, RAX, CallBlock.origin(Frame.FROM));
    code.general(General.STORE, RAX, counter(0));
    return code.skipUnlessPositive();
  }

  private Place counter(int level) {
    return level == loop.counts().size() - 1 ? new Place.Register(RCX) : CallBlock.counter(level);
  }

  private void nest(int level) {
    if (level == loop.counts().size()) {
      List<Loop.Access> lines = linesAhead();
      body.emit(lines.size(), k -> code.prefetch(address(lines.get(k))));
      return;
    }
    if (loop.counts().get(level) != Loop.FROM_FRAME) {
      code.set(counter(level), loop.counts().get(level));
    }
    int top = code.position();
    if (level == 0 && jumps) {
      for (int column = 0; column < COLUMNS.length; column++) {
        if (columns[column]) {
          Place entry = new Place.Memory(TABLE_CURSOR, column * Integer.BYTES);
          code.general(General.LOAD_INT, COLUMNS[column], entry);
        }
      }
      if (!shuffled.isEmpty()) {
        shuffle();
      }
      code.add(
          new Place.Register(TABLE_CURSOR), (shuffled.isEmpty() ? 1 : Shuffles.PAIRS) * PAIR_BYTES);
    }
    nest(level + 1);
    advance(level);
    code.repeat(counter(level), top);
  }

  /** Makes a trip's shuffled loads, and counts off its further pairs. */
  private void shuffle() {
    code.general(General.LOAD_INT, RAX, new Place.Memory(TABLE_CURSOR, PAIR_BYTES));
    code.packed(Packed.WIDEN_BYTES, PATTERN, 0, new Place.Memory(TABLE_CURSOR, 2 * PAIR_BYTES));
    code.packed(Packed.LESS_THAN_ZERO, Assembler.MASK_REGISTER, 0, new Place.Register(PATTERN));
    for (int k = 0; k < shuffled.size(); k++) {
      Place.Memory first = address(shuffled.get(k));
      if (first.base() == RAX) {
        throw new IllegalArgumentException("a loop has too many walks to shuffle");
      }
      code.load(PATTERN - 1 - k, first);
      code.packed(
          Packed.PERMUTE,
          PATTERN - 1 - k,
          PATTERN,
          new Place.Memory(first.base(), RAX, first.offset()));
    }
    code.add(counter(0), 1 - Shuffles.PAIRS);
  }

  private Place place(Loop.Access access) {
    int number = shuffled.indexOf(access);
    return number < 0 ? address(access) : new Place.Register(PATTERN - 1 - number);
  }

  /** Moves each pointer by this level's stride, less what the loop inside has moved it. */
  private void advance(int level) {
    for (int walk = 0; walk < pointers.length; walk++) {
      List<Integer> strides = loop.walks().get(walk).strides();
      int inner = level + 1;
      int moved = inner < strides.size() ? loop.counts().get(inner) * strides.get(inner) : 0;
      Place pointer = pointers[walk];
      if (pointer != null) {
        code.add(pointer, Math.multiplyExact(strides.get(level) - moved, vectorBytes));
      }
    }
  }

  /** A place in each cache line that a trip asks for. */
  private List<Loop.Access> linesAhead() {
    Map<Loop.Access, Loop.Access> lines = new LinkedHashMap<>();
    for (List<Loop.Access> accesses : List.of(loop.loads(), loop.stores())) {
      for (Loop.Access access : accesses) {
        int ahead = loop.walks().get(access.walk()).ahead();
        if (ahead != 0) {
          lines.putIfAbsent(
              new Loop.Access(access.walk(), access.offset() * vectorBytes / LINE),
              new Loop.Access(access.walk(), access.offset() + ahead));
        }
      }
    }
    List<Loop.Access> all = new ArrayList<>(lines.values());
    for (Loop.Fetch fetch : loop.fetches()) {
      for (int offset = 0; offset < fetch.vectors(); offset += LINE / vectorBytes) {
        all.add(new Loop.Access(fetch.walk(), offset));
      }
    }
    return all;
  }

  /** Holds until the next call, as a pointer on the stack passes through RAX. */
  private Place.Memory address(Loop.Access access) {
    Place pointer = Objects.requireNonNull(pointers[access.walk()]);
    int base = pointer instanceof Place.Register register ? register.number() : RAX;
    if (base == RAX) {
      code.general(General.LOAD, RAX, pointer);
    }
    int column = loop.walks().get(access.walk()).column();
    return new Place.Memory(
        base,
        column == Loop.StridedAccess.DIRECT ? Place.Memory.NO_INDEX : COLUMNS[column],
        Math.multiplyExact(access.offset(), vectorBytes));
  }
}
