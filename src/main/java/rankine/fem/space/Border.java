package rankine.fem.space;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.BitSet;
import rankine.comm.Communicator;
import rankine.fem.basis.Element;
import rankine.linalg.exchange.Directory;
import rankine.mesh.partition.Subdomain;
import rankine.mesh.topology.RefinedMesh;

/**
 * Where a rank's zones meet those of other ranks.
 *
 * @param sharers the ranks that hold each shared node, by its global number
 * @param zones which of the subdomain's zones have a shared node
 */
record Border(LongObjectHashMap<int[]> sharers, BitSet zones) {
  /** Asks about the nodes on faces with no zone of this rank behind them. Collective. */
  static Border find(Subdomain subdomain, int degree, Element element, Communicator comm) {
    if (comm.size() == 1) {
      return new Border(new LongObjectHashMap<>(), new BitSet());
    }
    RefinedMesh mesh = subdomain.mesh();
    long[] zones = subdomain.zones();
    int[][] faceNodes = element.faceNodes();
    int[] across = mesh.neighbours(zones);
    long[] numbers = new long[element.nodePoints().length];
    LongHashSet exposed = new LongHashSet();
    for (int k = 0; k < across.length; k++) {
      if (across[k] < 0) {
        mesh.nodeNumbers(zones[k / faceNodes.length], degree, numbers);
        for (int node : faceNodes[k % faceNodes.length]) {
          exposed.add(numbers[node]);
        }
      }
    }
    LongObjectHashMap<int[]> sharers = Directory.sharers(comm, exposed.toArray());
    // A zone can touch the border with only an edge or a corner, so all are looked at.
    BitSet touching = new BitSet();
    for (int zone = 0; zone < zones.length; zone++) {
      mesh.nodeNumbers(zones[zone], degree, numbers);
      for (int node = 0; node < numbers.length && !touching.get(zone); node++) {
        touching.set(zone, sharers.containsKey(numbers[node]));
      }
    }
    return new Border(sharers, touching);
  }
}
