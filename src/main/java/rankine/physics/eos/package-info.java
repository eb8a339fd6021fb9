/** The built-in equations of state. */
package rankine.physics.eos;
