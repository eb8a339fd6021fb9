package rankine.bench;

/**
 * The most that a study takes on one rank, beyond what the process holds when it starts.
 *
 * @param heap bytes on the Java heap
 * @param outside bytes of the host's memory outside the heap
 * @param device bytes in a GPU's memory
 * @param longestArray the entries of the longest array that has 32-bit indices
 */
public record RankNeeds(double heap, double outside, double device, double longestArray) {}
