/** What readers and writers share: archives, numbers in text, and the cells of mesh formats. */
package rankine.io.format;
