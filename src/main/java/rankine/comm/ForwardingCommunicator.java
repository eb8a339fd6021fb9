package rankine.comm;

import java.util.List;
import java.util.Optional;

/** A communicator that has its own sums and fixed messages, and leaves the rest to another. */
public interface ForwardingCommunicator extends Communicator {
  Communicator inner();

  @Override
  default int rank() {
    return inner().rank();
  }

  @Override
  default int size() {
    return inner().size();
  }

  @Override
  default boolean loopsBack() {
    return inner().loopsBack();
  }

  @Override
  default Optional<Library> library() {
    return inner().library();
  }

  @Override
  default boolean hasSharedWindowFor(long doubles) {
    return inner().hasSharedWindowFor(doubles);
  }

  @Override
  default long[][] allGather(long[] values) {
    return inner().allGather(values);
  }

  @Override
  default void broadcast(int[] values) {
    inner().broadcast(values);
  }

  @Override
  default Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    return inner().post(outgoing, incoming);
  }

  @Override
  default Placement placement() {
    return inner().placement();
  }

  @Override
  default long[][] exchange(int[] neighbours, long[][] outgoing) {
    return inner().exchange(neighbours, outgoing);
  }

  @Override
  default Reducer among(boolean member) {
    return inner().among(member);
  }

  @Override
  default void keepWaiting(long nanos) {
    inner().keepWaiting(nanos);
  }

  @Override
  default long[][] gatherAmong(int[] ranks, long... values) {
    return inner().gatherAmong(ranks, values);
  }
}
