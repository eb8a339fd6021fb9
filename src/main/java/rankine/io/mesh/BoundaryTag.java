package rankine.io.mesh;

/**
 * The boundary faces with one tag. Tag a + 1 is a wall that holds velocity component a at zero.
 *
 * @param tag 0 for faces that have none
 * @param name the tag's name in the file, or empty
 * @param askew how many faces of a wall are not perpendicular to its axis
 * @param held how many faces also have a lower tag that is a wall
 */
public record BoundaryTag(int tag, String name, int faces, int askew, int held) {}
