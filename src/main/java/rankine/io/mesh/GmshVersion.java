package rankine.io.mesh;

/** The layouts of a Gmsh file. */
enum GmshVersion {
  /** Lists of nodes and elements. */
  V2,
  /** Blocks by entity; a node's number stands with its position, and has 32 bits. */
  V40,
  /** Blocks by entity; a block's numbers come before its positions. */
  V41
}
