/** Dense products, from tiles that stay in registers. */
package rankine.device.cpu.internal.dense;
