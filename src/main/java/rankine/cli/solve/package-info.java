/** A run of the solver, from its flags to its last printed line. */
package rankine.cli.solve;
