/** The types of boundary that a case can name, a file for each. */
package rankine.hydro.boundary.conditions;
