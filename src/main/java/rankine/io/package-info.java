/**
 * Files in and out, with a package for each job. This one holds what all writers share: files that
 * are replaced whole, and failures that every rank hears of.
 */
package rankine.io;
