/** The command line: flags become settings, results become Laghos's lines, failures exit codes. */
package rankine.cli;
