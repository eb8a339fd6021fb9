/** The reference cells of mesh files, and the order in which each format lists their nodes. */
package rankine.io.cell;
