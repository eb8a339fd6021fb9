/** The command line: flags, their parser, and the meshes and cases that they name. */
package rankine.cli.flags;
