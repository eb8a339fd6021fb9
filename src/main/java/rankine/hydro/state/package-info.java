/** The fields that a run carries beside its state, and those that it derives for output. */
package rankine.hydro.state;
