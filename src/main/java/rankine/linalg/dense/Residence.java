package rankine.linalg.dense;

/** Where the operands lie, and what multiplies them. */
public enum Residence {
  /** The operands lie with the host, whose cores multiply. */
  HOST,
  /** The operands lie on the GPU, which multiplies. */
  DEVICE,
  /** The operands lie with the host, and pass through the GPU in tiles. */
  STREAMED
}
