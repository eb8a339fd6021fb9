package rankine.io.output.picture;

/**
 * The plane on which a picture shows a 3D mesh.
 *
 * @param axis the one across the plane: 0 for x, 1 for y or 2 for z
 * @param at the plane's coordinate along that axis
 */
public record Slice(int axis, double at) {}
