/** Reference zones, their bases and their quadrature. */
package rankine.fem.basis;
