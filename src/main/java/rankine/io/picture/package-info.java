/** Pictures of the fields as PNG files, drawn without AWT or a font. */
package rankine.io.picture;
