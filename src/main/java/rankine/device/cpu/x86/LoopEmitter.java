package rankine.device.cpu.x86;

import static rankine.device.cpu.x86.Assembler.LINE;
import static rankine.device.cpu.x86.Assembler.RAX;
import static rankine.device.cpu.x86.Assembler.RBX;
import static rankine.device.cpu.x86.Assembler.RCX;
import static rankine.device.cpu.x86.Assembler.RDI;
import static rankine.device.cpu.x86.Assembler.RDX;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.x86.Assembler.General;

/** Emits a {@link Loop} as a routine that finds its walks' starts in the script. */
public final class LoopEmitter {
  /** For the walks. A loop that jumps by the table needs the last three for that. */
  private static final int[] POINTERS = {8, 9, 10, 11, 12, 13, 14, 15, RDI, RDX, RBX};

  private static final int TABLE_CURSOR = RDI;
  private static final int[] COLUMNS = {RDX, RBX};

  private final Loop loop;
  private final Assembler code;
  private final int vectorBytes;
  private final BodyEmitter body;

  /** Null for a walk that the body does not use. */
  private final @Nullable Place[] pointers;

  private final boolean[] columns = new boolean[COLUMNS.length];
  private final boolean jumps;

  private LoopEmitter(Loop loop) {
    this.loop = loop;
    code = new Assembler(loop.lanes());
    vectorBytes = loop.lanes() * Double.BYTES;
    body = new BodyEmitter(loop, code, this::address);
    for (Loop.StridedAccess walk : loop.walks()) {
      if (walk.column() != Loop.StridedAccess.DIRECT) {
        columns[walk.column()] = true;
      }
    }
    jumps = columns[0] || columns[1];
    pointers = new Place[loop.walks().size()];
    int taken = 0;
    for (List<Loop.Access> accesses : List.of(loop.loads(), loop.stores())) {
      for (Loop.Access access : accesses) {
        if (pointers[access.walk()] == null) {
          pointers[access.walk()] =
              taken < POINTERS.length - (jumps ? 3 : 0)
                  ? new Place.Register(POINTERS[taken++])
                  : CallBlock.walk(access.walk());
        }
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
        point(walk, open);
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

  private Place.Memory origin(int slot) {
    return new Place.Memory(RCX, slot * Integer.BYTES);
  }

  /** pointer = array + 8 (origin + start + from × stride), with the last term in an open loop. */
  private void point(int number, boolean open) {
    Loop.StridedAccess walk = loop.walks().get(number);
    code.general(General.LOAD, RCX, CallBlock.ORIGINS);
    if (open && walk.strides().getFirst() != 0) {
      code.general(General.LOAD_INT, RAX, origin(Frame.FROM));
      code.multiply(RAX, new Place.Register(RAX), walk.strides().getFirst() * loop.lanes());
      code.general(General.ADD_INT, RAX, origin(walk.slot()));
    } else {
      code.general(General.LOAD_INT, RAX, origin(walk.slot()));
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
      code.general(General.LOAD_INT, RAX, origin(Frame.FROM));
      code.general(General.LOAD, TABLE_CURSOR, CallBlock.TABLE);
      code.general(General.ADDRESS, TABLE_CURSOR, new Place.Memory(TABLE_CURSOR, RAX, 0));
    }
    code.general(General.LOAD_INT, RAX, origin(Frame.TO));
    code.general(General.SUBTRACT_INT, RAX, origin(Frame.FROM));
    code.general(General.STORE, RAX, counter(0));
    return code.skipUnlessPositive();
  }

  private Place counter(int level) {
    return level == loop.counts().size() - 1 ? new Place.Register(RCX) : CallBlock.counter(level);
  }

  private void nest(int level) {
    if (level == loop.counts().size()) {
      prefetch();
      body.emit();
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
      code.add(new Place.Register(TABLE_CURSOR), COLUMNS.length * Integer.BYTES);
    }
    nest(level + 1);
    advance(level);
    code.repeat(counter(level), top);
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

  private void prefetch() {
    Set<Loop.Access> lines = new HashSet<>();
    for (List<Loop.Access> accesses : List.of(loop.loads(), loop.stores())) {
      for (Loop.Access access : accesses) {
        int ahead = loop.walks().get(access.walk()).ahead();
        if (ahead != 0
            && lines.add(new Loop.Access(access.walk(), access.offset() * vectorBytes / LINE))) {
          code.prefetch(address(new Loop.Access(access.walk(), access.offset() + ahead)));
        }
      }
    }
  }

  /** Holds until the next call, as a pointer on the stack passes through RAX. */
  private Place address(Loop.Access access) {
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
