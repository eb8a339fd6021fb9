/**
 * Results: a snapshot of the fields, its writers for ParaView, VisIt and GLVis, and the history.
 */
package rankine.io.field;
