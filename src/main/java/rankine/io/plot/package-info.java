/** Line plots, bars and colour maps, drawn by JFreeChart. */
package rankine.io.plot;
