/** Prints loops as bytecode, in scalar form or for the Vector API. */
package rankine.device.cpu.bytecode;
