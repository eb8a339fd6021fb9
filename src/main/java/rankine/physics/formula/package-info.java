/** Users' formulas, evaluated on numbers, on intervals and in the kernels. */
package rankine.physics.formula;
