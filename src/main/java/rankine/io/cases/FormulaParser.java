package rankine.io.cases;

import com.carrotsearch.hppc.IntStack;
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
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Operation;
import rankine.support.Text;

/** Turns the text of a formula into a {@link Formula}. EvalEx parses it. */
final class FormulaParser {
  private static final int LONGEST = 2000;
  private static final ExpressionConfiguration SYNTAX =
      FormulaSyntax.of(List.of(Operation.values()));

  private static final Set<TokenType> END_VALUE =
      Set.of(TokenType.NUMBER_LITERAL, TokenType.VARIABLE_OR_CONSTANT, TokenType.BRACE_CLOSE);

  private static final Set<TokenType> AFTER_VALUE =
      Set.of(TokenType.INFIX_OPERATOR, TokenType.COMMA, TokenType.BRACE_CLOSE);

  private final List<String> variables;
  private final Map<String, String> parameters;
  private final Formula.Builder builder = new Formula.Builder();

  /** The steps of the parameters that have been used. */
  private final Map<String, Integer> expanded = new HashMap<>();

  private FormulaParser(List<String> variables, Map<String, String> parameters) {
    this.variables = variables;
    this.parameters = parameters;
  }

  static List<String> coordinates(int dimension) {
    return List.of("x", "y", "z").subList(0, dimension);
  }

  /** The coordinates, and then the time. */
  static List<String> events(int dimension) {
    return Stream.concat(coordinates(dimension).stream(), Stream.of("t")).toList();
  }

  /**
   * A function of these variables.
   *
   * @param parameters the text for which each name stands; none may lead back to itself
   * @throws IllegalArgumentException with what is wrong
   */
  static Formula parse(String text, List<String> variables, Map<String, String> parameters) {
    FormulaParser parser = new FormulaParser(variables, parameters);
    return parser.builder.build(parser.add(text));
  }

  private int add(String text) {
    if (text.isBlank() || text.length() > LONGEST) {
      throw new IllegalArgumentException("it must have from 1 to " + LONGEST + " characters");
    }
    List<ASTNode> backwards = new ArrayList<>();
    Deque<ASTNode> pending = new ArrayDeque<>(List.of(tree(text)));
    while (!pending.isEmpty()) {
      backwards.add(pending.pop());
      backwards.getLast().getParameters().forEach(pending::push);
    }
    IntStack stack = new IntStack();
    for (ASTNode node : backwards.reversed()) {
      int[] arguments = new int[node.getParameters().size()];
      for (int k = arguments.length - 1; k >= 0; k--) {
        arguments[k] = stack.pop();
      }
      stack.push(step(node, arguments));
    }
    return stack.pop();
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

  private int step(ASTNode node, int[] arguments) {
    String word = node.getToken().getValue();
    if (isComparison(node) && node.getParameters().stream().anyMatch(FormulaParser::isComparison)) {
      throw new IllegalArgumentException(
          "comparisons do not chain; for a < x < b write (a < x) * (x < b)");
    }
    return switch (node.getToken().getType()) {
      case NUMBER_LITERAL -> builder.constant(number(word));
      case VARIABLE_OR_CONSTANT -> variable(word);
      default -> builder.apply(operation(word, arguments.length), arguments);
    };
  }

  private static Operation operation(String symbol, int arguments) {
    for (Operation operation : Operation.values()) {
      if (operation.symbol().equals(symbol) && operation.arguments() == arguments) {
        return operation;
      }
    }
    throw new IllegalArgumentException("'" + symbol + "' cannot be used so" + known());
  }

  private static boolean isComparison(ASTNode node) {
    return node.getToken().getValue().matches("[<>]=?");
  }

  private static double number(String word) {
    if (!word.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      throw new IllegalArgumentException("'" + word + "' is not a decimal number");
    }
    return Double.parseDouble(word);
  }

  private int variable(String word) {
    if (variables.contains(word)) {
      return builder.variable(variables.indexOf(word));
    } else if (word.equals("pi")) {
      return builder.constant(Math.PI);
    }
    String text = parameters.get(word);
    if (text == null) {
      throw new IllegalArgumentException(
          "'"
              + word
              + "' is unknown; here a formula may use "
              + Stream.of(variables, List.of("pi"), parameters.keySet())
                  .flatMap(Collection::stream)
                  .collect(Collectors.joining(", ")));
    }
    Integer step = expanded.get(word);
    if (step == null) {
      try {
        step = add(text);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("in its parameter " + word + ", " + e.getMessage(), e);
      }
      expanded.put(word, step);
    }
    return step;
  }

  private static String known() {
    return "; there are + - * /, ^ for a power, < <= > >= (which give 1 or 0), if(c, a, b), min, max and atan2 of two numbers, and "
        + Arrays.stream(Operation.values())
            .filter(operation -> operation.isFunction() && operation.arguments() == 1)
            .map(Operation::symbol)
            .collect(Collectors.joining(", "))
        + " of one";
  }
}
