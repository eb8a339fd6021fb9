import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;

/**
 * Copies a jar, and makes its classes those of Java 8, which have stack maps. The start-up archive
 * of Java 25 leaves out older ones, which each run would then read and verify anew. The jar must be
 * on the class path.
 */
void main(String[] fromAndTo) throws IOException {
  ClassTransform restamp =
      ClassTransform.dropping(part -> part instanceof ClassFileVersion)
          .andThen(ClassTransform.endHandler(type -> type.withVersion(ClassFile.JAVA_8_VERSION, 0)))
          .andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
  ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
  try (ZipFile from = new ZipFile(fromAndTo[0]);
      ZipOutputStream to = new ZipOutputStream(new FileOutputStream(fromAndTo[1]))) {
    for (ZipEntry entry : Collections.list(from.entries())) {
      byte[] bytes = from.getInputStream(entry).readAllBytes();
      boolean isClass = entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF");
      to.putNextEntry(new ZipEntry(entry.getName()));
      to.write(isClass ? format.transformClass(format.parse(bytes), restamp) : bytes);
    }
  }
}
