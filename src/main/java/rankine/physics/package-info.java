/**
 * The problems, the equation of state, the viscosity and exact solutions, blind to mesh and device.
 */
package rankine.physics;
