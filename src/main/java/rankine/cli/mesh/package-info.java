/** {@code rankine mesh}: describes, refines, partitions and converts a mesh. */
package rankine.cli.mesh;
