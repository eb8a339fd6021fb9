/**
 * Mesh readers. Each format's reader fills a {@code ParsedMesh}; {@link rankine.io.mesh.MeshFile}
 * then checks it, turns its zones right and finds its walls, alike for all formats.
 */
package rankine.io.mesh;
