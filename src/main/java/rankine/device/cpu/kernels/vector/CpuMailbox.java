package rankine.device.cpu.kernels.vector;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import rankine.device.DoubleArray;
import rankine.device.Mailbox;
import rankine.device.cpu.loop.CpuArray;

/** A heap array for the kernels, copied to and from native memory, which cannot move under MPI. */
public record CpuMailbox(DoubleArray array, MemorySegment memory) implements Mailbox {
  public CpuMailbox(int length) {
    this(new CpuArray(length), Arena.ofAuto().allocate(ValueLayout.JAVA_DOUBLE, length));
  }

  @Override
  public void seal() {
    MemorySegment.copy(
        CpuArray.of(array),
        CpuArray.ORIGIN,
        memory,
        ValueLayout.JAVA_DOUBLE,
        0,
        (int) array.length());
  }

  @Override
  public void awaitSealed() {
    // seal() has done the copy.
  }

  @Override
  public void open() {
    MemorySegment.copy(
        memory,
        ValueLayout.JAVA_DOUBLE,
        0,
        CpuArray.of(array),
        CpuArray.ORIGIN,
        (int) array.length());
  }
}
