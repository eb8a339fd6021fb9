/** What every layer needs: the two kinds of failure, messages, threads and facts about the host. */
package rankine.support;
