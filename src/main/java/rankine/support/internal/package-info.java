/** Helpers that several packages share, and that are not for users. */
package rankine.support.internal;
