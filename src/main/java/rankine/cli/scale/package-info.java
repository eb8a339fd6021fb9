/** {@code rankine scale} and {@code rankine report}: many runs, and their tables. */
package rankine.cli.scale;
