/** The improved staggered operator on a 4D lattice. */
package rankine.bench.dslash;
