import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.*;
import java.lang.classfile.attribute.RecordComponentInfo;
import java.lang.classfile.instruction.InvokeDynamicInstruction;

/**
 * These wrap libraries that Rankine does not have, so they never run. The archive cannot verify their
 * methods, and every start would open eight jars in search of them.
 */
static final Set<String> UNLINKABLE =
    Set.of("BrotliCompressorInputStream", "ZstdCompressorInputStream", "ZstdCompressorOutputStream");

/**
 * Rewrites jars in place, so that the start-up archive can hold all that their classes need. The
 * jars must be on the class path.
 */
void main(String[] jars) throws IOException {
  ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
  for (String jar : jars) {
    Path copy = Path.of(jar + ".new");
    try (ZipFile from = new ZipFile(jar);
        ZipOutputStream to = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
      for (ZipEntry entry : Collections.list(from.entries())) {
        byte[] bytes = from.getInputStream(entry).readAllBytes();
        if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF")) {
          ClassModel type = format.parse(bytes);
          if (UNLINKABLE.contains(type.thisClass().asSymbol().displayName())) {
            bytes = format.transformClass(type, ClassTransform.dropping(part -> part instanceof MethodModel));
          } else if (type.majorVersion() < ClassFile.JAVA_8_VERSION) {
            bytes = format.transformClass(type, restamped());
          } else if (type.findAttribute(Attributes.record()).isPresent()) {
            bytes = format.transformClass(type, withPlainComparisons(type));
          }
        }
        to.putNextEntry(new ZipEntry(entry.getName()));
        to.write(bytes);
      }
    }
    Files.move(copy, Path.of(jar), StandardCopyOption.REPLACE_EXISTING);
  }
}

/** The archive of Java 25 takes no class without stack maps, so each run would verify those anew. */
ClassTransform restamped() {
  return ClassTransform.dropping(part -> part instanceof ClassFileVersion)
      .andThen(ClassTransform.endHandler(type -> type.withVersion(ClassFile.JAVA_8_VERSION, 0)))
      .andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
}

/**
 * A record's own equals and hashCode are chains of method handles, which each run would generate
 * and compile anew. Plain code with the same results takes their place.
 */
ClassTransform withPlainComparisons(ClassModel record) {
  ClassDesc self = record.thisClass().asSymbol();
  List<RecordComponentInfo> components = record.findAttribute(Attributes.record()).orElseThrow().components();
  return ClassTransform.transformingMethodBodies(
      (code, element) -> {
        String generated =
            element instanceof InvokeDynamicInstruction call && call.bootstrapMethod().owner().displayName().equals("ObjectMethods")
                ? call.name().stringValue()
                : "";
        switch (generated) {
          case "equals" -> compare(code.pop2(), self, components);
          case "hashCode" -> hash(code.pop(), self, components);
          default -> code.with(element);
        }
      });
}

void compare(CodeBuilder code, ClassDesc self, List<RecordComponentInfo> components) {
  Label differ = code.newLabel();
  Label same = code.newLabel();
  code.aload(0).aload(1).if_acmpeq(same).aload(1).instanceOf(self).ifeq(differ);
  for (RecordComponentInfo component : components) {
    String name = component.name().stringValue();
    ClassDesc type = component.descriptorSymbol();
    code.aload(0).getfield(self, name, type).aload(1).checkcast(self).getfield(self, name, type);
    if (type.isPrimitive()) {
      code.invokestatic(helper(type), "compare", MethodTypeDesc.of(CD_int, type, type)).ifne(differ);
    } else {
      code.invokestatic(helper(type), "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object)).ifeq(differ);
    }
  }
  code.labelBinding(same).iconst_1().ireturn().labelBinding(differ).iconst_0();
}

void hash(CodeBuilder code, ClassDesc self, List<RecordComponentInfo> components) {
  code.iconst_0();
  for (RecordComponentInfo component : components) {
    ClassDesc type = component.descriptorSymbol();
    code.bipush(31).imul().aload(0).getfield(self, component.name().stringValue(), type);
    code.invokestatic(helper(type), "hashCode", MethodTypeDesc.of(CD_int, type.isPrimitive() ? type : CD_Object)).iadd();
  }
}

/** The class whose static methods compare and hash values of a type. */
ClassDesc helper(ClassDesc type) {
  Class<?> helper = type.isPrimitive() ? MethodType.methodType(Class.forPrimitiveName(type.displayName())).wrap().returnType() : Objects.class;
  return ClassDesc.of(helper.getName());
}
