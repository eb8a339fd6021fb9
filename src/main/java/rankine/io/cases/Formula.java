package rankine.io.cases;

import com.ezylang.evalex.Expression;
import com.ezylang.evalex.config.ExpressionConfiguration;
import com.ezylang.evalex.parser.ASTNode;
import com.ezylang.evalex.parser.ParseException;
import com.ezylang.evalex.parser.Token;
import com.ezylang.evalex.parser.Token.TokenType;
import com.ezylang.evalex.parser.Tokenizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.support.Text;

/**
 * Arithmetic in named variables. EvalEx parses it, and the tree becomes steps on a stack of
 * doubles: that gives the same bits on every machine, and needs no recursion however deep the tree
 * is.
 */
final class Formula implements ToDoubleFunction<double[]> {
  private static final int LONGEST = 2000;

  /** Gives a value from the variables, or from its arguments, which start at that place. */
  @FunctionalInterface
  interface Rule {
    double apply(double[] variables, double[] stack, int at);
  }

  /** A step, which takes its arguments off the stack and leaves its value there. */
  record Operation(String name, int arguments, Rule rule) {
    boolean isFunction() {
      return Character.isLetter(name.charAt(0));
    }
  }

  private static final List<Operation> OPERATIONS =
      List.of(
          ofOne("+", a -> a),
          ofOne("-", a -> -a),
          ofTwo("+", Double::sum),
          ofTwo("-", (a, b) -> a - b),
          ofTwo("*", (a, b) -> a * b),
          ofTwo("/", (a, b) -> a / b),
          ofTwo("^", StrictMath::pow),
          ofTwo("<", (a, b) -> a < b ? 1 : 0),
          ofTwo("<=", (a, b) -> a <= b ? 1 : 0),
          ofTwo(">", (a, b) -> a > b ? 1 : 0),
          ofTwo(">=", (a, b) -> a >= b ? 1 : 0),
          new Operation("if", 3, (_, stack, at) -> stack[stack[at] != 0 ? at + 1 : at + 2]),
          ofTwo("min", Math::min),
          ofTwo("max", Math::max),
          ofTwo("atan2", StrictMath::atan2),
          ofOne("abs", Math::abs),
          ofOne("acos", StrictMath::acos),
          ofOne("asin", StrictMath::asin),
          ofOne("atan", StrictMath::atan),
          ofOne("cos", StrictMath::cos),
          ofOne("cosh", StrictMath::cosh),
          ofOne("exp", StrictMath::exp),
          ofOne("floor", Math::floor),
          ofOne("log", StrictMath::log),
          ofOne("sin", StrictMath::sin),
          ofOne("sinh", StrictMath::sinh),
          ofOne("sqrt", Math::sqrt),
          ofOne("tan", StrictMath::tan),
          ofOne("tanh", StrictMath::tanh));

  private static final ExpressionConfiguration SYNTAX = FormulaSyntax.of(OPERATIONS);

  private static final Set<TokenType> END_VALUE =
      Set.of(TokenType.NUMBER_LITERAL, TokenType.VARIABLE_OR_CONSTANT, TokenType.BRACE_CLOSE);
  private static final Set<TokenType> AFTER_VALUE =
      Set.of(TokenType.INFIX_OPERATOR, TokenType.COMMA, TokenType.BRACE_CLOSE);

  private final Operation[] steps;
  private final int depth;

  private Formula(List<Operation> postfix) {
    steps = postfix.toArray(Operation[]::new);
    int height = 0;
    int highest = 0;
    for (Operation step : steps) {
      height += 1 - step.arguments();
      highest = Math.max(highest, height);
    }
    depth = highest;
  }

  private static Operation ofOne(String name, DoubleUnaryOperator function) {
    return new Operation(name, 1, (_, stack, at) -> function.applyAsDouble(stack[at]));
  }

  private static Operation ofTwo(String name, DoubleBinaryOperator function) {
    return new Operation(
        name, 2, (_, stack, at) -> function.applyAsDouble(stack[at], stack[at + 1]));
  }

  /** A function of a point with that many coordinates. */
  static Formula parse(String text, int dimension) {
    return parse(text, coordinates(dimension));
  }

  static List<String> coordinates(int dimension) {
    return List.of("x", "y", "z").subList(0, dimension);
  }

  /**
   * A function of these variables.
   *
   * @throws IllegalArgumentException with what is wrong
   */
  static Formula parse(String text, List<String> variables) {
    if (text.isBlank() || text.length() > LONGEST) {
      throw new IllegalArgumentException("it must have from 1 to " + LONGEST + " characters");
    }
    List<Operation> backwards = new ArrayList<>();
    Deque<ASTNode> pending = new ArrayDeque<>(List.of(tree(text)));
    while (!pending.isEmpty()) {
      ASTNode node = pending.pop();
      backwards.add(operation(node, variables));
      node.getParameters().forEach(pending::push);
    }
    return new Formula(backwards.reversed());
  }

  private static ASTNode tree(String text) {
    try {
      checkOrder(new Tokenizer(text, SYNTAX).parse());
      return new Expression(text, SYNTAX).getAbstractSyntaxTree();
    } catch (ParseException e) {
      throw new IllegalArgumentException(
          e.getMessage() + " at character " + e.getStartPosition() + known(), e);
    } catch (NoSuchElementException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("its brackets or operators do not match", e);
    }
  }

  /** Values and operators must take turns. EvalEx only counts them, so it would take "x y +". */
  private static void checkOrder(List<Token> tokens) {
    boolean afterValue = false;
    for (Token token : tokens) {
      if (afterValue != AFTER_VALUE.contains(token.getType())) {
        throw new IllegalArgumentException(
            Text.format(
                "%s is missing before '%s' at character %d",
                afterValue ? "an operator, such as *," : "a value",
                token.getValue(),
                token.getStartPosition()));
      }
      afterValue = END_VALUE.contains(token.getType());
    }
  }

  private static Operation operation(ASTNode node, List<String> variables) {
    String word = node.getToken().getValue();
    if (isComparison(node) && node.getParameters().stream().anyMatch(Formula::isComparison)) {
      throw new IllegalArgumentException(
          "comparisons do not chain; for a < x < b write (a < x) * (x < b)");
    }
    return switch (node.getToken().getType()) {
      case NUMBER_LITERAL -> number(word);
      case VARIABLE_OR_CONSTANT -> variable(word, variables);
      default ->
          OPERATIONS.stream()
              .filter(
                  known ->
                      known.name().equals(word) && known.arguments() == node.getParameters().size())
              .findFirst()
              .orElseThrow(
                  () -> new IllegalArgumentException("'" + word + "' cannot be used so" + known()));
    };
  }

  private static boolean isComparison(ASTNode node) {
    return node.getToken().getValue().matches("[<>]=?");
  }

  private static Operation number(String word) {
    if (!word.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      throw new IllegalArgumentException("'" + word + "' is not a decimal number");
    }
    double value = Double.parseDouble(word);
    return new Operation(word, 0, (_, _, _) -> value);
  }

  private static Operation variable(String word, List<String> variables) {
    int place = variables.indexOf(word);
    if (place < 0 && !word.equals("pi")) {
      throw new IllegalArgumentException(
          "'"
              + word
              + "' is unknown; here a formula may use "
              + String.join(", ", Stream.concat(variables.stream(), Stream.of("pi")).toList()));
    }
    return new Operation(word, 0, (values, _, _) -> place < 0 ? Math.PI : values[place]);
  }

  private static String known() {
    return "; there are + - * /, ^ for a power, < <= > >= (which give 1 or 0), if(c, a, b), min, max and atan2 of two numbers, and "
        + OPERATIONS.stream()
            .filter(operation -> operation.isFunction() && operation.arguments() == 1)
            .map(Operation::name)
            .collect(Collectors.joining(", "))
        + " of one";
  }

  /** Whether it names that variable. */
  boolean uses(String variable) {
    return Arrays.stream(steps).anyMatch(step -> step.name().equals(variable));
  }

  /** In the order in which they are taken. */
  List<Operation> steps() {
    return List.of(steps);
  }

  @Override
  public double applyAsDouble(double[] variables) {
    double[] stack = new double[depth];
    int height = 0;
    for (Operation step : steps) {
      height -= step.arguments();
      stack[height] = step.rule().apply(variables, stack, height);
      height++;
    }
    return stack[0];
  }
}
