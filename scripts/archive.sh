# Makes the JVM's start-up archive. Sourced by the launcher, which sets root, app, java_home and jvm.

# The start-up archive holds for one JVM, one place and one set of options.
archive_key="$root $java_home $(<"$java_home/release") $(<"$root/scripts/jvm.options")"
is_archived() { [[ -f $app/archived && $(<"$app/archived") == "$archive_key" ]]; }

# A short run records the classes to load, which halves the start-up. It is no rank of any job.
archive() {
  rm -f "$app/rankine.aot"
  env -i PATH="$PATH" "${jvm[@]}" -XX:TieredStopAtLevel=1 "-XX:AOTCacheOutput=$app/new.aot" -jar "$app/rankine.jar" \
    -m "$root/data/cube01_hex.mesh" -rs 1 -ms 600 -cfl 0.05 -f -mb >"$root/target/archive.log" 2>&1 &&
    mv "$app/new.aot" "$app/rankine.aot" ||
    say "start-up will be slower: its archive could not be made (see $root/target/archive.log)"
  printf %s "$archive_key" >"$app/archived"
}
