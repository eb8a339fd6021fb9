/** What all readers share: stored bytes become plain ones, and words become numbers. */
package rankine.io.internal.input;
