package rankine.device.cpu.kernels.dense;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Arrays;
import java.util.function.BiConsumer;
import rankine.device.Precision;
import rankine.device.cpu.bytecode.GeneratedKernel;
import rankine.device.cpu.bytecode.VectorApi;
import rankine.device.cpu.loop.CpuArray;

/** Prints a {@link Tile.Code}: with the Vector API, or for one lane with plain numbers. */
final class TilePrinter {

  private static final ClassDesc TILE = ClassDesc.of(Tile.class.getName());
  private static final ClassDesc VECTOR = ClassDesc.of(VectorApi.MODULE, "Vector");
  private static final ClassDesc SPECIES = ClassDesc.of(VectorApi.MODULE, "VectorSpecies");
  private static final ClassDesc INT = ConstantDescs.CD_int;
  private static final ClassDesc OBJECT = ConstantDescs.CD_Object;
  private static final int A = 2;
  private static final int B = 3;
  private static final int C = 4;

  private final Tile.Shape shape;
  private final CodeBuilder code;
  private final boolean simd;
  private final TypeKind number;
  private final TypeKind value;
  private final ClassDesc vectors;
  private final ClassDesc array;

  private TilePrinter(Tile.Shape shape, CodeBuilder code) {
    this.shape = shape;
    this.code = code;
    boolean doubles = shape.precision() == Precision.DOUBLE;
    simd = shape.lanes() > 1;
    number = doubles ? TypeKind.DOUBLE : TypeKind.FLOAT;
    value = simd ? TypeKind.REFERENCE : number;
    vectors = ClassDesc.of(VectorApi.MODULE, doubles ? "DoubleVector" : "FloatVector");
    array = number.upperBound().arrayType();
  }

  static Tile.Code load(Tile.Shape shape) {
    return GeneratedKernel.load(
        Tile.Code.class,
        shape.lanes() > 1 ? "SimdLoopTile" : "ScalarTile",
        MethodTypeDesc.of(ConstantDescs.CD_void, TILE, OBJECT, OBJECT, OBJECT),
        code -> new TilePrinter(shape, code).method());
  }

  private void method() {
    for (int operand = A; operand <= C; operand++) {
      code.aload(operand).checkcast(array).astore(operand);
    }
    int[] sums = new int[shape.vectors() * shape.columns()];
    int zero = broadcast(() -> code.dconst_0().conversion(TypeKind.DOUBLE, number));
    Arrays.setAll(
        sums,
        _ -> {
          code.loadLocal(value, zero);
          return keep(value);
        });
    accumulate(sums);
    int alpha = factor("alpha");
    if (shape.packed()) {
      storeAll(sums, alpha, (at, offset) -> code.loadLocal(value, load(C, at, offset)));
      return;
    }
    Label overwrite = code.newLabel();
    code.aload(1)
        .getfield(TILE, "beta", ConstantDescs.CD_double)
        .dconst_0()
        .dcmpl()
        .ifeq(overwrite);
    int beta = factor("beta");
    storeAll(sums, alpha, (at, offset) -> fma(beta, load(C, at, offset), zero));
    code.labelBinding(overwrite);
    storeAll(sums, alpha, (_, _) -> code.loadLocal(value, zero));
  }

  private void accumulate(int[] sums) {
    int left = field("depth");
    int aAt = field("aAt");
    int aStep = field("aStep");
    int bAt = field("bAt");
    int bStep = field("bStep");
    int bColumnStep = field("bColumnStep");
    Label top = code.newBoundLabel();
    Label done = code.newLabel();
    code.iload(left).ifle(done);
    int aRow = bounded(() -> code.iload(aAt));
    int[] column = new int[shape.vectors()];
    Arrays.setAll(column, i -> load(A, aRow, i * shape.lanes()));
    for (int j = 0; j < shape.columns(); j++) {
      int index = j;
      int factor =
          broadcast(
              () -> {
                code.aload(B).iload(bAt).loadConstant(index);
                if (!shape.packed()) {
                  code.iload(bColumnStep).imul();
                }
                code.iadd().arrayLoad(number);
              });
      for (int i = 0; i < column.length; i++) {
        int sum = sums[j * column.length + i];
        fma(column[i], factor, sum);
        code.storeLocal(value, sum);
      }
    }
    code.iload(aAt).iload(aStep).iadd().istore(aAt).iload(bAt).iload(bStep).iadd().istore(bAt);
    code.iinc(left, -1).goto_(top).labelBinding(done);
  }

  /** Stores α sum + old and returns; {@code old} is given an index's variable and an offset. */
  private void storeAll(int[] sums, int alpha, BiConsumer<Integer, Integer> old) {
    int cAt = field("cAt");
    int step = field("cColumnStep");
    for (int j = 0; j < shape.columns(); j++) {
      int index = j;
      int at = bounded(() -> code.iload(step).loadConstant(index).imul().iload(cAt).iadd());
      for (int i = 0; i < shape.vectors(); i++) {
        int offset = i * shape.lanes();
        old.accept(at, offset);
        fma(alpha, sums[j * shape.vectors() + i], keep(value));
        if (simd) {
          code.aload(C).iload(at).loadConstant(offset).iadd();
          code.invokevirtual(
              vectors, "intoArray", MethodTypeDesc.of(ConstantDescs.CD_void, array, INT));
        } else {
          int result = keep(value);
          code.aload(C)
              .iload(at)
              .loadConstant(offset)
              .iadd()
              .loadLocal(value, result)
              .arrayStore(number);
        }
      }
    }
    code.return_();
  }

  /** A known range lets the JIT compiler fold each constant offset into its instruction. */
  private int bounded(Runnable index) {
    index.run();
    code.loadConstant(Integer.MAX_VALUE).iand().loadConstant(CpuArray.MAX_INDEX);
    code.invokestatic(ClassDesc.of("java.lang.Math"), "min", MethodTypeDesc.of(INT, INT, INT));
    return keep(TypeKind.INT);
  }

  /** Moves the top of the stack into a new local variable. */
  private int keep(TypeKind kind) {
    int local = code.allocateLocal(kind);
    code.storeLocal(kind, local);
    return local;
  }

  private int field(String name) {
    code.aload(1).getfield(TILE, name, INT);
    return keep(TypeKind.INT);
  }

  private int factor(String name) {
    return broadcast(
        () ->
            code.aload(1)
                .getfield(TILE, name, ConstantDescs.CD_double)
                .conversion(TypeKind.DOUBLE, number));
  }

  private void species() {
    code.getstatic(
        vectors, "SPECIES_" + Byte.SIZE * shape.precision().bytes() * shape.lanes(), SPECIES);
  }

  private int broadcast(Runnable scalar) {
    if (simd) {
      species();
      scalar.run();
      code.invokestatic(
          vectors, "broadcast", MethodTypeDesc.of(vectors, SPECIES, number.upperBound()));
    } else {
      scalar.run();
    }
    return keep(value);
  }

  private int load(int operand, int at, int offset) {
    if (simd) {
      species();
      code.aload(operand).iload(at).loadConstant(offset).iadd();
      code.invokestatic(vectors, "fromArray", MethodTypeDesc.of(vectors, SPECIES, array, INT));
    } else {
      code.aload(operand).iload(at).loadConstant(offset).iadd().arrayLoad(number);
    }
    return keep(value);
  }

  /** Leaves x y + z on the stack. */
  private void fma(int x, int y, int z) {
    code.loadLocal(value, x).loadLocal(value, y).loadLocal(value, z);
    if (simd) {
      code.invokevirtual(vectors, "fma", MethodTypeDesc.of(vectors, VECTOR, VECTOR));
    } else {
      ClassDesc type = number.upperBound();
      code.invokestatic(
          ClassDesc.of("java.lang.Math"), "fma", MethodTypeDesc.of(type, type, type, type));
    }
  }
}
