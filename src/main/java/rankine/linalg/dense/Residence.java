package rankine.linalg.dense;

/** Where the operands lie, and what multiplies them. */
public enum Residence {
  /** With the host, whose cores multiply. */
  HOST,
  /** On the GPU. */
  DEVICE,
  /** With the host, passing through the GPU in tiles. */
  STREAMED
}
