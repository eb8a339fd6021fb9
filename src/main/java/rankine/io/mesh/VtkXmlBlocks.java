package rankine.io.mesh;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.io.function.IOFunction;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.XZInputStream;
import rankine.io.format.Unpacked;

/**
 * Decodes the binary data of an array in VTK's XML: a header of sizes, then the bytes, which may be
 * compressed block by block.
 *
 * @param size the type of the header's numbers
 */
record VtkXmlBlocks(VtkNumber size, ByteOrder order, String compressor) {
  private static final Map<String, IOFunction<InputStream, InputStream>> CODINGS =
      Map.of(
          "vtkZLibDataCompressor",
          InflaterInputStream::new,
          "vtkLZ4DataCompressor",
          BlockLZ4CompressorInputStream::new,
          // Without the cache each block of 32 KB would clear a dictionary of some MB.
          "vtkLZMADataCompressor",
          packed -> new XZInputStream(packed, Unpacked.MOST_KB, BasicArrayCache.getInstance()));

  /** Whether a compressor is known. An empty name stands for none. */
  static boolean decodes(String compressor) {
    return compressor.isEmpty() || CODINGS.containsKey(compressor);
  }

  /** The bytes of base64 text. The header and the data may each have their own padding. */
  static byte[] base64(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      for (int start = 0, end; start < text.length(); start = end) {
        end = text.indexOf('=', start) < 0 ? text.length() : text.indexOf('=', start);
        bytes.writeBytes(Base64.getMimeDecoder().decode(text.substring(start, end)));
        end++;
      }
    } catch (IllegalArgumentException e) {
      throw new IOException("its base64 text is not whole", e);
    }
    return bytes.toByteArray();
  }

  /** The array that begins at the buffer's position. Memory grows only as data really comes. */
  ByteBuffer decode(ByteBuffer data) throws IOException {
    data.order(order);
    if (compressor.isEmpty()) {
      int length = nextSize(data, data.remaining() - size.bytes());
      return data.slice(data.position(), length).order(order);
    }
    int[] lengths = new int[nextSize(data, data.remaining() / size.bytes())];
    int blockSize = nextSize(data, Integer.MAX_VALUE);
    nextSize(data, blockSize);
    for (int block = 0; block < lengths.length; block++) {
      lengths[block] = nextSize(data, data.remaining());
    }
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    for (int length : lengths) {
      if (length > data.remaining()) {
        throw new EOFException("it ends inside a compressed block");
      }
      byte[] packed = new byte[length];
      data.get(packed);
      try (InputStream block =
          Objects.requireNonNull(CODINGS.get(compressor)).apply(new ByteArrayInputStream(packed))) {
        whole.writeBytes(Unpacked.readAll(block, whole.size()));
      }
    }
    return ByteBuffer.wrap(whole.toByteArray()).order(order);
  }

  private int nextSize(ByteBuffer data, int most) throws IOException {
    double value = data.remaining() < size.bytes() ? -1 : size.read(data);
    if (!(value >= 0 && value <= most)) {
      throw new EOFException("its header gives a size that the file cannot hold");
    }
    return (int) value;
  }
}
