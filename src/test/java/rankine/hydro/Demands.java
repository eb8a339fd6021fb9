package rankine.hydro;

import java.util.ArrayList;
import java.util.List;
import rankine.support.Text;

/** The rows of a table of figures, each with the range in which it must lie. */
public final class Demands {
  static final String STANDARD = "[run]\nviscosity = 'standard'";

  final List<Row> rows = new ArrayList<>();

  /** A figure, and the range in which it must lie. */
  record Row(String name, double value, double least, double most) {
    boolean isMet() {
      return value >= least && value <= most;
    }

    @Override
    public String toString() {
      String demand =
          least == 0
              ? Text.format("under %.4g", most)
              : Double.isInfinite(most)
                  ? Text.format("over %.4g", least)
                  : Text.format("%.5g to %.5g", least, most);
      return Text.format("%s  %-58s %11.5g  %s", isMet() ? "OK" : "KO", name, value, demand);
    }
  }

  void under(String name, double value, double most) {
    rows.add(new Row(name, value, 0, most));
  }

  void over(String name, double value, double least) {
    rows.add(new Row(name, value, least, Double.POSITIVE_INFINITY));
  }

  void near(String name, double value, double exact, double distance) {
    rows.add(new Row(name, value, exact - distance, exact + distance));
  }

  public List<Row> missed() {
    return rows.stream().filter(row -> !row.isMet()).toList();
  }
}
