package rankine.device.cpu.x86;

import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.OptionalInt;
import rankine.support.ffi.CFunction;

/**
 * The vector instructions that an x86-64 processor itself reports. /proc/cpuinfo describes the real
 * one, under an emulator or a debugger too.
 */
final class Cpuid {
  /** Leaf 1, ECX: FMA, OSXSAVE and AVX. */
  private static final int BASIC = (1 << 12) | (1 << 27) | (1 << 28);

  /** Leaf 7, EBX. */
  private static final int AVX2 = 1 << 5;

  /** Leaf 7, EBX: AVX512F and AVX512DQ. */
  private static final int AVX512 = (1 << 16) | (1 << 17);

  /** XCR0: the system saves the XMM and YMM registers. */
  private static final int SAVES_YMM = 0x6;

  /** XCR0: it also saves the mask and ZMM registers. */
  private static final int SAVES_ZMM = 0xe6;

  /** Takes a leaf, and returns its ECX above its EBX. */
  private static final String CPUID =
      "53" // push rbx
          + "89f8" // mov eax, edi
          + "31c9" // xor ecx, ecx
          + "0fa2" // cpuid
          + "48c1e120" // shl rcx, 32
          + "488d0419" // lea rax, [rcx + rbx]
          + "5b" // pop rbx
          + "c3"; // ret

  /** Returns the low half of XCR0: xor ecx, ecx; xgetbv; ret. */
  private static final String XGETBV = "31c9" + "0f01d0" + "c3";

  private Cpuid() {}

  /** 8 with AVX-512, 4 with AVX2 and FMA, else 0; nothing if generated code may not run. */
  static OptionalInt lanes() {
    byte[] code = HexFormat.of().parseHex(CPUID + XGETBV);
    MemorySegment pages = CodeMemory.allocate(code.length).copyFrom(MemorySegment.ofArray(code));
    if (!CodeMemory.seal(pages)) {
      return OptionalInt.empty();
    }
    CFunction leaf = new CFunction(pages);
    if (((leaf.call(1) >>> Integer.SIZE) & BASIC) != BASIC) {
      return OptionalInt.of(0);
    }
    long saved = new CFunction(pages.asSlice(CPUID.length() / 2)).call();
    long extended = leaf.call(7);
    if ((saved & SAVES_YMM) != SAVES_YMM || (extended & AVX2) == 0) {
      return OptionalInt.of(0);
    }
    return OptionalInt.of(
        (saved & SAVES_ZMM) == SAVES_ZMM && (extended & AVX512) == AVX512 ? 8 : 4);
  }
}
