/** Case files: from TOML to flags and a scenario, with each mistake tied to its line. */
package rankine.io.cases;
