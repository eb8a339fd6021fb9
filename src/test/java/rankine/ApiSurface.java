package rankine;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a program can rely on, as one line for each fact. A line starts with the name of its type,
 * and a compatible change only adds lines, apart from those with {@link #DEMAND}.
 */
final class ApiSurface {
  /** Marks a method that an implementation must supply. */
  static final String DEMAND = " demands ";

  private ApiSurface() {}

  /** Prints the surface of the Rankine on the class path, to keep at a release. */
  public static void main(String[] arguments) {
    of(new ClassFileImporter().withImportOption(place -> place.isJar()).importPackages("rankine"))
        .forEach(System.out::println);
  }

  static SortedSet<String> of(JavaClasses classes) {
    return classes.stream()
        .<Class<?>>map(JavaClass::reflect)
        .filter(ApiSurface::isVisible)
        .flatMap(type -> facts(type).map(fact -> type.getName() + " " + fact))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static boolean isVisible(Class<?> type) {
    return type == null || (isVisible(type.getModifiers()) && isVisible(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static Stream<String> facts(Class<?> type) {
    Stream<Member> members =
        Stream.<Member[]>of(
                type.getDeclaredConstructors(),
                type.getDeclaredFields(),
                type.getDeclaredMethods(),
                type.getMethods())
            .flatMap(Arrays::stream)
            .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
            .filter(member -> member.getDeclaringClass().getName().startsWith("rankine."));
    Stream<String> parents =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Arrays.stream(type.getGenericInterfaces()))
            .filter(parent -> parent != Object.class)
            .map(parent -> "is " + parent.getTypeName());
    Stream<String> demands =
        Arrays.stream(type.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .map(method -> DEMAND.strip() + " " + method.getName() + parameters(method));
    return Stream.of(Stream.of(kind(type)), parents, members.flatMap(ApiSurface::facts), demands)
        .flatMap(facts -> facts);
  }

  private static String kind(Class<?> type) {
    int kept = Modifier.FINAL | Modifier.ABSTRACT | Modifier.INTERFACE;
    String components = type.isRecord() ? " of " + Arrays.toString(type.getRecordComponents()) : "";
    return (type.isSealed() ? "sealed " : "")
        + Modifier.toString(type.getModifiers() & (kept | Modifier.PUBLIC | Modifier.PROTECTED))
        + components;
  }

  private static Stream<String> facts(Member member) {
    int kept = Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC;
    String access = Modifier.toString(member.getModifiers() & kept) + " ";
    return Stream.of(
        access
            + switch (member) {
              case Constructor<?> constructor -> "new" + parameters(constructor);
              case Method method ->
                  method.getGenericReturnType().getTypeName()
                      + " "
                      + method.getName()
                      + parameters(method);
              case Field field ->
                  field.getGenericType().getTypeName() + " " + field.getName() + constant(field);
              default -> throw new IllegalArgumentException(member.toString());
            });
  }

  private static String parameters(Executable executable) {
    Type[] thrown = executable.getGenericExceptionTypes();
    return names(executable.getGenericParameterTypes())
        + (thrown.length == 0 ? "" : " throws " + names(thrown));
  }

  private static String names(Type[] types) {
    return Arrays.stream(types).map(Type::getTypeName).collect(Collectors.joining(", ", "(", ")"));
  }

  /** A program holds its own copy of a number that is constant. */
  private static String constant(Field field) {
    try {
      return field.getType().isPrimitive() && Modifier.isStatic(field.getModifiers())
          ? " = " + field.get(null)
          : "";
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
