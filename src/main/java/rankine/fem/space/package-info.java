/** A rank's zones, nodes and boundary faces, and their numbering. */
package rankine.fem.space;
