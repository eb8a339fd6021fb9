package rankine.device.cpu.kernels.sparse;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import rankine.device.cpu.bytecode.Dialect;
import rankine.device.cpu.bytecode.GeneratedKernel;
import rankine.device.cpu.bytecode.SimdDialect;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.expr.Op;

/** Prints the SIMD forms of {@link SliceKernel}. */
final class SlicePrinter {
  private static final ClassDesc INT = ConstantDescs.CD_int;
  private static final ClassDesc DOUBLES = ConstantDescs.CD_double.arrayType();

  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(
          ConstantDescs.CD_void, INT.arrayType(), DOUBLES, INT, INT, DOUBLES, INT, DOUBLES, INT);

  // The local variables of the arguments.
  private static final int COLUMNS = 1;
  private static final int VALUES = 2;
  private static final int FROM = 3;
  private static final int TO = 4;
  private static final int X = 5;
  private static final int X_AT = 6;
  private static final int Y = 7;
  private static final int OUT = 8;

  private final SimdDialect dialect;
  private final CodeBuilder code;

  private SlicePrinter(int lanes, CodeBuilder code) {
    dialect = new SimdDialect(lanes);
    this.code = code;
  }

  static SliceKernel load(int lanes) {
    return GeneratedKernel.load(
        SliceKernel.class, "SimdLoopSlice", RUN, code -> new SlicePrinter(lanes, code).method());
  }

  static SliceKernel loadInterleaved() {
    return GeneratedKernel.load(
        SliceKernel.class,
        "SimdLoopRow",
        RUN,
        code -> new SlicePrinter(InterleavedRows.WIDTH, code).interleaved());
  }

  private void interleaved() {
    int[] sums = new int[InterleavedRows.SUMS];
    for (int i = 0; i < sums.length; i++) {
      dialect.constant(code, 0);
      sums[i] = keep();
    }
    int column = code.allocateLocal(TypeKind.INT);
    Label top = code.newBoundLabel();
    Label done = code.newLabel();
    code.iload(FROM).iload(TO).if_icmpge(done);
    for (int sum : sums) {
      code.aload(COLUMNS).iload(FROM).iaload().iload(X_AT).iadd().istore(column);
      dialect.broadcast(code, () -> code.aload(VALUES).iload(FROM).daload());
      dialect.operate(code, Op.FMA, new int[] {keep(), read(X, column, 0), sum});
      code.astore(sum).iinc(FROM, 1);
    }
    code.goto_(top).labelBinding(done);
    for (int i = 1; i < sums.length; i++) {
      dialect.operate(code, Op.ADD, new int[] {sums[0], sums[i]});
      code.astore(sums[0]);
    }
    dialect.store(code, address(Y, OUT, 0), sums[0]);
    code.return_();
  }

  private void method() {
    int[] sums = new int[SliceKernel.HEIGHT / dialect.lanes()];
    for (int i = 0; i < sums.length; i++) {
      dialect.constant(code, 0);
      sums[i] = keep();
    }
    int column = code.allocateLocal(TypeKind.INT);
    int at = code.allocateLocal(TypeKind.INT);
    code.iload(FROM)
        .loadConstant(SliceKernel.HEIGHT)
        .imul()
        .loadConstant(CpuArray.ORIGIN)
        .iadd()
        .istore(at);
    Label top = code.newBoundLabel();
    Label done = code.newLabel();
    code.iload(FROM).iload(TO).if_icmpge(done);
    code.aload(COLUMNS).iload(FROM).iaload().iload(X_AT).iadd().istore(column);
    for (int i = 0; i < sums.length; i++) {
      dialect.operate(code, Op.FMA, new int[] {read(VALUES, at, i), read(X, column, i), sums[i]});
      code.astore(sums[i]);
    }
    code.iinc(FROM, 1).iinc(at, SliceKernel.HEIGHT).goto_(top).labelBinding(done);
    for (int i = 0; i < sums.length; i++) {
      dialect.store(code, address(Y, OUT, i), sums[i]);
    }
    code.return_();
  }

  private Dialect.Place address(int array, int index, int vector) {
    return new Dialect.Place(array, index, vector * dialect.lanes());
  }

  private int read(int array, int index, int vector) {
    dialect.load(code, address(array, index, vector));
    return keep();
  }

  /** Moves the vector on the stack into a new local variable. */
  private int keep() {
    int local = code.allocateLocal(TypeKind.REFERENCE);
    code.astore(local);
    return local;
  }
}
