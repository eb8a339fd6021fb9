package rankine.support.ffi;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class CFunctionTest {
  /** As many as cuBLAS's gemm takes; all but the first few travel on the stack. */
  @Test
  void fourteenArgumentsArriveInOrder() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(100);
      CFunction.standard("snprintf")
          .call(
              text,
              100,
              "%d %d %d %d %d %d %d %d %ld %s %d",
              1,
              2,
              3,
              4,
              5,
              6,
              7,
              -8,
              1L << 40,
              "ten",
              11);
      assertEquals("1 2 3 4 5 6 7 -8 1099511627776 ten 11", text.getString(0));
    }
  }
}
