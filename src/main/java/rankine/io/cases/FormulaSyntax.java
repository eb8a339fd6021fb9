package rankine.io.cases;

import com.ezylang.evalex.Expression;
import com.ezylang.evalex.config.ExpressionConfiguration;
import com.ezylang.evalex.config.MapBasedFunctionDictionary;
import com.ezylang.evalex.config.MapBasedOperatorDictionary;
import com.ezylang.evalex.data.EvaluationValue;
import com.ezylang.evalex.functions.AbstractFunction;
import com.ezylang.evalex.functions.FunctionParameterDefinition;
import com.ezylang.evalex.operators.OperatorIfc;
import com.ezylang.evalex.operators.PrefixOperator;
import com.ezylang.evalex.operators.arithmetic.PrefixMinusOperator;
import com.ezylang.evalex.parser.Token;
import java.util.Collections;
import java.util.List;
import rankine.physics.formula.Operation;

/** Tells EvalEx the operators and functions of a {@link Formula}. It only parses. */
final class FormulaSyntax {
  /** A sign binds as a power does, and from the right: -x^2 is -(x^2), and x^-1 is 1/x. */
  @PrefixOperator(precedence = OperatorIfc.OPERATOR_PRECEDENCE_POWER, leftAssociative = false)
  private static final class Sign extends PrefixMinusOperator {}

  /** A function of so many arguments. */
  private static final class Signature extends AbstractFunction {
    private final int arguments;

    Signature(int arguments) {
      this.arguments = arguments;
    }

    @Override
    public List<FunctionParameterDefinition> getFunctionParameterDefinitions() {
      return Collections.nCopies(arguments, FunctionParameterDefinition.builder().build());
    }

    @Override
    public EvaluationValue evaluate(Expression expression, Token token, EvaluationValue... values) {
      throw new UnsupportedOperationException("a Formula evaluates itself");
    }
  }

  private FormulaSyntax() {}

  static ExpressionConfiguration of(List<Operation> operations) {
    ExpressionConfiguration usual = ExpressionConfiguration.defaultConfiguration();
    MapBasedOperatorDictionary operators = new MapBasedOperatorDictionary();
    MapBasedFunctionDictionary functions = new MapBasedFunctionDictionary();
    for (Operation operation : operations) {
      String name = operation.symbol();
      if (operation.isFunction()) {
        functions.addFunction(name, new Signature(operation.arguments()));
      } else {
        operators.addOperator(
            name,
            operation.arguments() == 1
                ? new Sign()
                : usual.getOperatorDictionary().getInfixOperator(name));
      }
    }
    return ExpressionConfiguration.builder()
        .operatorDictionary(operators)
        .functionDictionary(functions)
        .arraysAllowed(false)
        .structuresAllowed(false)
        .implicitMultiplicationAllowed(false)
        .build();
  }
}
