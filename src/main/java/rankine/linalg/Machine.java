package rankine.linalg;

import rankine.comm.Communicator;
import rankine.device.Device;
import rankine.support.Team;

/**
 * What one rank computes and communicates with.
 *
 * @param team the host's threads, for set-up on any device
 */
public record Machine(Communicator comm, Device device, Transport transport, Team team) {}
