/** The artificial viscosities. */
package rankine.physics.viscosity;
