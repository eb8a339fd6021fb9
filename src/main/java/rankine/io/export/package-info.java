/** Mesh writers: the conversions of {@code rankine mesh}, and the standard meshes. */
package rankine.io.export;
