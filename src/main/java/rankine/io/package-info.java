/** Files in and out. */
package rankine.io;
