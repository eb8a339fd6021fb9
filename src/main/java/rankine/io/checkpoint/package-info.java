/**
 * Checkpoints: checksummed sections that all ranks write at once. docs/reference/output.md gives
 * the format.
 */
package rankine.io.checkpoint;
