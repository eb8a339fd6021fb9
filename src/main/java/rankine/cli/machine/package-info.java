/** Each rank's threads, device and memory, and {@code rankine doctor}. */
package rankine.cli.machine;
