/** The problems, the laws and what happens at a quadrature point, blind to mesh and device. */
package rankine.physics;
