package rankine.linalg.dense;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.UnaryOperator;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Transfer;
import rankine.device.gpu.cuda.CudaBuffers;

/**
 * Carries parts of a workspace between ranks, after the kernels queued so far and before those
 * queued after {@code finish}.
 */
@FunctionalInterface
interface Courier {
  Transfer post(List<Parcel> outgoing, List<Parcel> incoming);

  /** A courier for an MPI that reads a GPU's memory, but knows nothing of its streams. */
  static Courier gpuAware(Communicator comm, CudaBuffers buffers) {
    return (outgoing, incoming) -> {
      buffers.synchronize();
      return comm.post(outgoing, incoming);
    };
  }

  /** A courier that goes through a pinned mirror of a workspace on the GPU. */
  static Courier staged(
      Communicator comm, CudaBuffers buffers, MemorySegment workspace, MemorySegment mirror) {
    UnaryOperator<MemorySegment> image =
        part -> mirror.asSlice(part.address() - workspace.address(), part.byteSize());
    UnaryOperator<List<Parcel>> mirrored =
        parcels ->
            parcels.stream()
                .map(parcel -> new Parcel(parcel.peer(), image.apply(parcel.memory())))
                .toList();
    return (outgoing, incoming) -> {
      // A slice that goes to many ranks comes down once.
      outgoing.stream()
          .map(Parcel::memory)
          .distinct()
          .forEach(part -> buffers.copy(part, image.apply(part)));
      buffers.synchronize();
      Transfer transfer = comm.post(mirrored.apply(outgoing), mirrored.apply(incoming));
      return new Transfer() {
        @Override
        public boolean advance() {
          return transfer.advance();
        }

        @Override
        public void finish() {
          transfer.finish();
          incoming.forEach(parcel -> buffers.copy(image.apply(parcel.memory()), parcel.memory()));
        }
      };
    };
  }
}
