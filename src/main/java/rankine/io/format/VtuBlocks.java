package rankine.io.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.Deflater;
import org.apache.commons.io.output.CloseShieldOutputStream;
import rankine.comm.Communicator;
import rankine.comm.Words;

/**
 * Compresses the arrays of a piece in blocks of one size. Where several ranks make the piece, each
 * compresses the blocks that are wholly its own, and the first completes those between two ranks.
 *
 * @param ranks those that make the piece, this one among them
 * @param cellsBefore the cells of those before this one
 * @param cells those of all
 */
public record VtuBlocks(Communicator comm, int[] ranks, long cellsBefore, long cells) {
  private static final int BLOCK = 1 << 16;

  /** An array's blocks, and the bytes that the last one holds. */
  record Packed(List<byte[]> blocks, int lastSize) {
    /** Writes a table of the blocks' sizes and then the blocks, each part in Base64. */
    void write(OutputStream out) throws IOException {
      ByteBuffer table =
          ByteBuffer.allocate(Long.BYTES * (3 + blocks.size())).order(ByteOrder.LITTLE_ENDIAN);
      table.putLong(blocks.size()).putLong(BLOCK).putLong(lastSize);
      blocks.forEach(bytes -> table.putLong(bytes.length));
      out.write(Base64.getEncoder().encode(table.array()));
      try (OutputStream text = Base64.getEncoder().wrap(CloseShieldOutputStream.wrap(out))) {
        for (byte[] bytes : blocks) {
          text.write(bytes);
        }
      }
    }
  }

  /** The whole array on the first rank, and nothing on the others. All of them take part. */
  Packed gather(Vtu.Type type, long valuesPerCell, Vtu.Values values) {
    List<byte[]> own =
        parts(type, (int) (cellsBefore * valuesPerCell * type.bytes % BLOCK), values);
    List<byte[]> blocks = new ArrayList<>();
    if (comm.rank() != ranks[0]) {
      var _ = trade(ranks[0], new long[] {own.size()});
      for (byte[] part : own) {
        var _ = trade(ranks[0], Words.of(part));
      }
      return new Packed(blocks, 0);
    }
    ByteBuffer open = ByteBuffer.allocate(BLOCK);
    for (int rank : ranks) {
      long count = rank == ranks[0] ? own.size() : trade(rank)[0];
      for (int k = 0; k < count; k++) {
        byte[] part = rank == ranks[0] ? own.get(k) : Words.bytes(trade(rank));
        if (!open.hasRemaining()) {
          blocks.add(pack(open));
        }
        if (k == 0 || k == count - 1) {
          open.put(part);
        } else {
          blocks.add(part);
        }
      }
    }
    int lastSize = open.position();
    blocks.add(pack(open));
    return new Packed(blocks, lastSize);
  }

  private long[] trade(int rank, long... words) {
    return comm.exchange(new int[] {rank}, new long[][] {words})[0];
  }

  /**
   * This rank's share of each block, from that byte of the first; all but the two ends compressed.
   */
  private static List<byte[]> parts(Vtu.Type type, int start, Vtu.Values values) {
    ByteBuffer block = ByteBuffer.allocate(BLOCK).order(ByteOrder.LITTLE_ENDIAN).position(start);
    List<byte[]> parts = new ArrayList<>();
    values.putInto(
        value -> {
          if (!block.hasRemaining()) {
            parts.add(
                parts.isEmpty() ? Arrays.copyOfRange(block.array(), start, BLOCK) : pack(block));
            block.clear();
          }
          switch (type) {
            case UInt8 -> block.put((byte) value);
            case Int32 -> block.putInt((int) value);
            case Int64 -> block.putLong((long) value);
            case Float64 -> block.putDouble(value);
          }
        });
    parts.add(Arrays.copyOfRange(block.array(), parts.isEmpty() ? start : 0, block.position()));
    return parts;
  }

  private static byte[] pack(ByteBuffer block) {
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED)) {
      deflater.setInput(block.flip());
      deflater.finish();
      byte[] room = new byte[2 * BLOCK];
      int size = deflater.deflate(room);
      block.clear();
      return Arrays.copyOf(room, size);
    }
  }
}
