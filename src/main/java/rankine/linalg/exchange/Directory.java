package rankine.linalg.exchange;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.Arrays;
import java.util.stream.Stream;
import rankine.comm.Communicator;

/** Finds which ranks hold the same global numbers, without any rank seeing them all. */
public final class Directory {
  private Directory() {}

  /**
   * Each number is sent to a rank chosen by hashing, which answers with all who sent it.
   * Collective.
   *
   * @param numbers distinct numbers that this rank may share
   * @return for each number that others hold too, all its ranks in ascending order
   */
  public static LongObjectHashMap<int[]> sharers(Communicator comm, long[] numbers) {
    LongArrayList[] questions = lists(comm.size());
    for (long number : numbers) {
      questions[(int) (((number * 0x9E3779B97F4A7C15L) >>> 33) % comm.size())].add(number);
    }
    long[][] asked = comm.allToAll(arrays(questions));
    LongObjectHashMap<int[]> holders = new LongObjectHashMap<>();
    for (int rank = 0; rank < asked.length; rank++) {
      for (long number : asked[rank]) {
        int[] known = holders.getOrDefault(number, new int[0]);
        int[] longer = Arrays.copyOf(known, known.length + 1);
        longer[known.length] = rank;
        holders.put(number, longer);
      }
    }
    LongArrayList[] answers = lists(comm.size());
    for (int rank = 0; rank < asked.length; rank++) {
      for (long number : asked[rank]) {
        int[] ranks = holders.get(number);
        if (ranks.length > 1) {
          answers[rank].add(number, ranks.length);
          for (int holder : ranks) {
            answers[rank].add(holder);
          }
        }
      }
    }
    return decode(comm.allToAll(arrays(answers)));
  }

  private static LongObjectHashMap<int[]> decode(long[][] answers) {
    LongObjectHashMap<int[]> sharers = new LongObjectHashMap<>();
    for (long[] answer : answers) {
      for (int at = 0; at < answer.length; ) {
        long number = answer[at++];
        int[] ranks = new int[(int) answer[at++]];
        for (int i = 0; i < ranks.length; i++) {
          ranks[i] = (int) answer[at++];
        }
        sharers.put(number, ranks);
      }
    }
    return sharers;
  }

  private static LongArrayList[] lists(int count) {
    return Stream.generate(LongArrayList::new).limit(count).toArray(LongArrayList[]::new);
  }

  private static long[][] arrays(LongArrayList[] lists) {
    return Arrays.stream(lists).map(LongArrayList::toArray).toArray(long[][]::new);
  }
}
