/**
 * Plots, drawn by JFreeChart into PNG or SVG files with no display and no installed font. Fill a
 * {@link rankine.io.internal.plot.LinePlot} or a {@link rankine.io.internal.plot.StackedBars}, and
 * call {@link rankine.io.internal.plot.Panel#write}.
 */
package rankine.io.internal.plot;
