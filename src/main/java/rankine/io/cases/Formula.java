package rankine.io.cases;

import com.ezylang.evalex.Expression;
import com.ezylang.evalex.config.ExpressionConfiguration;
import com.ezylang.evalex.config.OperatorDictionaryIfc;
import com.ezylang.evalex.operators.OperatorIfc;
import com.ezylang.evalex.parser.ASTNode;
import com.ezylang.evalex.parser.ParseException;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Arithmetic in x, y and z. EvalEx parses it, and the tree becomes a function of doubles here: that
 * admits only the operations listed below, and gives the same bits on every machine.
 */
final class Formula {
  /** Bounds the depth of the tree. */
  private static final int LONGEST = 2000;

  private static final Map<String, DoubleUnaryOperator> UNARY =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("abs", Math::abs),
              Map.entry("sqrt", Math::sqrt),
              Map.entry("exp", StrictMath::exp),
              Map.entry("log", StrictMath::log),
              Map.entry("sin", StrictMath::sin),
              Map.entry("cos", StrictMath::cos),
              Map.entry("tan", StrictMath::tan),
              Map.entry("asin", StrictMath::asin),
              Map.entry("acos", StrictMath::acos),
              Map.entry("atan", StrictMath::atan),
              Map.entry("sinh", StrictMath::sinh),
              Map.entry("cosh", StrictMath::cosh),
              Map.entry("tanh", StrictMath::tanh),
              Map.entry("floor", Math::floor)));
  private static final Map<String, DoubleBinaryOperator> BINARY =
      Map.ofEntries(
          Map.entry("+", Double::sum),
          Map.entry("-", (a, b) -> a - b),
          Map.entry("*", (a, b) -> a * b),
          Map.entry("/", (a, b) -> a / b),
          Map.entry("^", StrictMath::pow),
          Map.entry("^+", StrictMath::pow),
          Map.entry("^-", (a, b) -> StrictMath.pow(a, -b)),
          Map.entry("<", (a, b) -> a < b ? 1 : 0),
          Map.entry("<=", (a, b) -> a <= b ? 1 : 0),
          Map.entry(">", (a, b) -> a > b ? 1 : 0),
          Map.entry(">=", (a, b) -> a >= b ? 1 : 0),
          Map.entry("min", Math::min),
          Map.entry("max", Math::max),
          Map.entry("atan2", StrictMath::atan2));

  /** With the higher precedence of powers, -x^2 is -(x^2). */
  private static final ExpressionConfiguration SYNTAX =
      ExpressionConfiguration.builder()
          .arraysAllowed(false)
          .structuresAllowed(false)
          .implicitMultiplicationAllowed(false)
          .powerOfPrecedence(OperatorIfc.OPERATOR_PRECEDENCE_POWER_HIGHER)
          .build();

  static {
    // The parser lacks exp, and needs only to learn that it takes one argument, as sqrt does.
    SYNTAX
        .getFunctionDictionary()
        .addFunction("exp", SYNTAX.getFunctionDictionary().getFunction("sqrt"));
    // It would take 1 + x^-1 for 1^x - 1, so a power and its exponent's sign become one operator.
    OperatorDictionaryIfc operators = SYNTAX.getOperatorDictionary();
    List.of("^+", "^-")
        .forEach(power -> operators.addOperator(power, operators.getInfixOperator("^")));
  }

  private Formula() {}

  /**
   * A function of a point with that many coordinates.
   *
   * @throws IllegalArgumentException with what is wrong
   */
  static ToDoubleFunction<double[]> parse(String text, int dimension) {
    if (text.isBlank() || text.length() > LONGEST) {
      throw new IllegalArgumentException("it must have from 1 to " + LONGEST + " characters");
    }
    if (text.contains("**")) {
      throw new IllegalArgumentException("a power is written x^2, not x**2");
    }
    String joined = text.replaceAll("\\^(\\s+)([-+])", "^$2$1");
    if (Pattern.compile("\\^[-+]\\s*[-+]").matcher(joined).find()) {
      throw new IllegalArgumentException("an exponent may have one sign");
    }
    try {
      return compile(new Expression(joined, SYNTAX).getAbstractSyntaxTree(), dimension);
    } catch (ParseException e) {
      throw new IllegalArgumentException(
          e.getMessage()
              + " at character "
              + e.getStartPosition()
              + (String.valueOf(e.getMessage()).startsWith("Undefined") ? operations() : ""),
          e);
    } catch (NoSuchElementException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("its brackets or operators do not match", e);
    }
  }

  private static ToDoubleFunction<double[]> compile(ASTNode node, int dimension) {
    String word = node.getToken().getValue();
    if (isComparison(node) && node.getParameters().stream().anyMatch(Formula::isComparison)) {
      throw new IllegalArgumentException(
          "comparisons do not chain; for a < x < b write (a < x) * (x < b)");
    }
    List<ToDoubleFunction<double[]>> operands =
        node.getParameters().stream().map(child -> compile(child, dimension)).toList();
    return switch (node.getToken().getType()) {
      case NUMBER_LITERAL -> number(word);
      case VARIABLE_OR_CONSTANT -> variable(word, dimension);
      case PREFIX_OPERATOR -> signed(word, operands.getFirst());
      case INFIX_OPERATOR, FUNCTION -> call(word, operands);
      default -> throw unknown(word);
    };
  }

  private static boolean isComparison(ASTNode node) {
    return node.getToken().getValue().matches("[<>]=?");
  }

  private static ToDoubleFunction<double[]> number(String word) {
    if (!word.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      throw new IllegalArgumentException("'" + word + "' is not a decimal number");
    }
    double value = Double.parseDouble(word);
    return _ -> value;
  }

  private static ToDoubleFunction<double[]> variable(String word, int dimension) {
    List<String> axes = List.of("x", "y", "z").subList(0, dimension);
    int axis = axes.indexOf(word);
    if (axis < 0 && !word.equals("pi")) {
      throw new IllegalArgumentException(
          "'"
              + word
              + "' is unknown; here a formula may use "
              + String.join(", ", Stream.concat(axes.stream(), Stream.of("pi")).toList()));
    }
    return axis < 0 ? _ -> Math.PI : x -> x[axis];
  }

  private static ToDoubleFunction<double[]> signed(
      String word, ToDoubleFunction<double[]> operand) {
    return switch (word) {
      case "+" -> operand;
      case "-" -> x -> -operand.applyAsDouble(x);
      default -> throw unknown(word);
    };
  }

  private static ToDoubleFunction<double[]> call(
      String word, List<ToDoubleFunction<double[]>> operands) {
    DoubleUnaryOperator unary = UNARY.get(word);
    DoubleBinaryOperator binary = BINARY.get(word);
    if (unary != null && operands.size() == 1) {
      return x -> unary.applyAsDouble(operands.getFirst().applyAsDouble(x));
    }
    if (binary != null && operands.size() == 2) {
      return x ->
          binary.applyAsDouble(operands.get(0).applyAsDouble(x), operands.get(1).applyAsDouble(x));
    }
    if (word.equals("if") && operands.size() == 3) {
      return x -> operands.get(operands.getFirst().applyAsDouble(x) != 0 ? 1 : 2).applyAsDouble(x);
    }
    throw unknown(word);
  }

  private static IllegalArgumentException unknown(String word) {
    return new IllegalArgumentException("'" + word + "' cannot be used so" + operations());
  }

  private static String operations() {
    return "; there are + - * / ^, < <= > >= (which give 1 or 0), if(c, a, b), min, max and atan2 of two numbers, and "
        + String.join(", ", UNARY.keySet())
        + " of one";
  }
}
