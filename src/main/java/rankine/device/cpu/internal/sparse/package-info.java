/** Assembled matrices and the lattice operator: their assembly and their products. */
package rankine.device.cpu.internal.sparse;
