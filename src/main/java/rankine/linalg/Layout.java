package rankine.linalg;

import rankine.device.DeviceVector;

/**
 * How a vector's rows are spread over the ranks. A row that several ranks share has a copy on each,
 * and the copies are kept equal; it counts in inner products only on its owner.
 *
 * @param rows all rows on this rank, the owned ones first
 */
public record Layout(Machine machine, int components, int rows, int owned) {
  /** A new vector of zeros. */
  public Vector vector() {
    return new Vector(this, DeviceVector.allocate(machine.device(), components, rows, owned));
  }

  /** A new vector with these rows, by component. */
  public Vector vector(double[]... values) {
    Vector vector = vector();
    vector.write(values);
    return vector;
  }

  /** This layout's rows with another number of components. */
  public Layout withComponents(int count) {
    return new Layout(machine, count, rows, owned);
  }
}
