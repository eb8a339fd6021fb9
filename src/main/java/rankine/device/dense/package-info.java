/** What a large matrix product needs of one rank: counted memory, blocks of it, and kernels. */
package rankine.device.dense;
