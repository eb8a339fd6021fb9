package rankine.io.plot;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.FieldPosition;
import java.util.Locale;

/** The labels of an axis, in one notation and the same in any locale. */
final class TickFormat extends DecimalFormat {
  private static final long serialVersionUID = 1L;

  private final double noise;

  /** A value below the noise is a zero with round-off. */
  TickFormat(boolean plain, double noise) {
    super(plain ? "0.############" : "0.##########E0", symbols());
    this.noise = noise;
  }

  private static DecimalFormatSymbols symbols() {
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(Locale.ROOT);
    symbols.setExponentSeparator("e");
    return symbols;
  }

  @Override
  public StringBuffer format(double value, StringBuffer text, FieldPosition position) {
    return Math.abs(value) < noise ? text.append('0') : super.format(value, text, position);
  }
}
