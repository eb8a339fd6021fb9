/**
 * What every layer needs: the two kinds of failure, messages, text and the services on the class
 * path.
 */
package rankine.support;
