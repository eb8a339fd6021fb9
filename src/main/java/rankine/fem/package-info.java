/** Quadrature, bases, spaces, restriction and partial assembly. */
package rankine.fem;
