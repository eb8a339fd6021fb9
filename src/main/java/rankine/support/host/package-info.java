/** Facts about the machine, and other programs on it. */
package rankine.support.host;
