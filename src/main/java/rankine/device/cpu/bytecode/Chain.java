package rankine.device.cpu.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.util.List;

/**
 * Runs loops in turn, each from a call of its own. The processor predicts those, whereas one call
 * that serves all loops takes a seventh of a time step.
 */
abstract class Chain extends LoopCode {
  private static final ClassDesc SELF = ClassDesc.of(Chain.class.getName());
  private static final ClassDesc LINK = ClassDesc.of(LoopCode.class.getName());

  /** The generated code reads them by name. */
  LoopCode[] links = {};

  /** Of the forms that the routines have now. */
  static Chain of(List<Routine> routines) {
    Chain chain =
        GeneratedKernel.load(
            Chain.class, HOT + "s_" + routines.size(), RUN, code -> calls(code, routines));
    chain.links = routines.stream().map(Routine::code).toArray(LoopCode[]::new);
    return chain;
  }

  private static void calls(CodeBuilder code, List<Routine> routines) {
    shunFirstCompiler(code);
    for (int k = 0, at = 0; k < routines.size(); k++) {
      code.aload(0).getfield(SELF, "links", LINK.arrayType()).loadConstant(k).aaload();
      code.aload(1).aload(2).iload(3).loadConstant(at).iadd().invokevirtual(LINK, "run", RUN);
      at += routines.get(k).operands;
    }
    code.return_();
  }
}
