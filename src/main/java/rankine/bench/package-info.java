/** What the timing studies share: repetitions, seeded numbers and the memory that a rank needs. */
package rankine.bench;
