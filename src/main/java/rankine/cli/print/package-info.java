/** Where results go: the console of rank 0, and records in JSON. */
package rankine.cli.print;
