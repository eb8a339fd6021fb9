/** Plans a kernel as a list of small loops, and turns each loop into code. */
package rankine.device.cpu.internal.codegen;
