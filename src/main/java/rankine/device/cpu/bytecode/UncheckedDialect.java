package rankine.device.cpu.bytecode;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

/** Plain doubles without checks of their indices, which are half the work of a single move. */
final class UncheckedDialect extends ScalarDialect {
  private static final ClassDesc UNSAFE = ClassDesc.of(VectorApi.UNCHECKED, "Unsafe");

  @Override
  public String className() {
    return LoopCode.HOT + "Scalar";
  }

  @Override
  public boolean countsBytes() {
    return true;
  }

  private static CodeBuilder unsafe(CodeBuilder code) {
    return code.invokestatic(UNSAFE, "getUnsafe", MethodTypeDesc.of(UNSAFE));
  }

  @Override
  public void load(CodeBuilder code, Place place) {
    place
        .pushInBytes(unsafe(code))
        .invokevirtual(UNSAFE, "getDouble", MethodTypeDesc.of(CD_double, CD_Object, CD_long));
  }

  @Override
  public void store(CodeBuilder code, Place place, int local) {
    place
        .pushInBytes(unsafe(code))
        .dload(local)
        .invokevirtual(
            UNSAFE, "putDouble", MethodTypeDesc.of(CD_void, CD_Object, CD_long, CD_double));
  }
}
