package rankine.io.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.Deflater;

/** A DataArray of a VTK XML file, compressed in blocks as it is filled. */
final class VtkArray {
  private static final int BLOCK = 1 << 16;

  private final ByteBuffer block = ByteBuffer.allocate(BLOCK).order(ByteOrder.LITTLE_ENDIAN);
  private final List<byte[]> packed = new ArrayList<>();

  /** The buffer, with room for the next value. All values must have one size. */
  ByteBuffer next() {
    if (!block.hasRemaining()) {
      pack();
    }
    return block;
  }

  private void pack() {
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED)) {
      deflater.setInput(block.flip());
      deflater.finish();
      byte[] room = new byte[2 * BLOCK];
      packed.add(Arrays.copyOf(room, deflater.deflate(room)));
    }
    block.clear();
  }

  /** Writes the element's text: a table of the blocks, then the blocks, each part in Base64. */
  void writeTo(OutputStream out) throws IOException {
    int lastSize = block.position();
    if (lastSize > 0) {
      pack();
    }
    ByteBuffer table =
        ByteBuffer.allocate(Long.BYTES * (3 + packed.size())).order(ByteOrder.LITTLE_ENDIAN);
    table.putLong(packed.size()).putLong(BLOCK).putLong(lastSize % BLOCK);
    packed.forEach(bytes -> table.putLong(bytes.length));
    out.write(Base64.getEncoder().encode(table.array()));
    // Base64 turns three bytes into four, so up to two wait for the next block.
    byte[] waiting = {};
    for (byte[] bytes : packed) {
      byte[] joined =
          ByteBuffer.allocate(waiting.length + bytes.length).put(waiting).put(bytes).array();
      int whole = joined.length / 3 * 3;
      out.write(Base64.getEncoder().encode(Arrays.copyOf(joined, whole)));
      waiting = Arrays.copyOfRange(joined, whole, joined.length);
    }
    out.write(Base64.getEncoder().encode(waiting));
  }
}
