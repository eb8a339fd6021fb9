/**
 * Topology, geometry, refinement and partitioning.
 *
 * <p>Only the base mesh is ever stored. A refined zone is a base zone and a cell of a lattice in
 * it, and a node's global number follows from its place in that lattice, so each rank can describe
 * its own zones at any level without seeing the others.
 */
package rankine.mesh;
