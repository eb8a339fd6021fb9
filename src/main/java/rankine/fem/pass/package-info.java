/** Passes over a rank's zones, boundary faces or rows, which run on every device. */
package rankine.fem.pass;
