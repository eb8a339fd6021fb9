/** The files that a run writes as it goes, and its restart from them. */
package rankine.cli.files;
