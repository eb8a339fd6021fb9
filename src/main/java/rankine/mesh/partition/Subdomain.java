package rankine.mesh.partition;

import rankine.mesh.topology.RefinedMesh;

/**
 * One rank's zones, along a space-filling curve; the descendants of a base zone are in ascending
 * order.
 *
 * @param method how the zones were dealt, for the user
 */
public record Subdomain(RefinedMesh mesh, long[] zones, String method) {}
