package rankine.device;

/** {@code count} products of an m × k and a k × n matrix. */
public record BatchShape(int m, int n, int k, int count) {}
