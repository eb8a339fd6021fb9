/** Draws the fields as PNG pictures. */
package rankine.io.output.picture;
