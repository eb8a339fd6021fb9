/** What the physics shares with the solver, and no user needs. */
package rankine.physics.internal;
