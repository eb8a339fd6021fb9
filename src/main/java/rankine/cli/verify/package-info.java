/** {@code rankine verify} and {@code -chk}: comparisons with Laghos's results. */
package rankine.cli.verify;
