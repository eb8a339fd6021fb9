/** Loads C libraries, and calls their functions. */
package rankine.support.ffi;
