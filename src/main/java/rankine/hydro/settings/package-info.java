/**
 * Each setting of a run, declared once with its flag, case key, default, range and restart rule.
 */
package rankine.hydro.settings;
