/** What the writers of several packages share. */
package rankine.io.internal.output;
