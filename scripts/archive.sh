# Makes the JVM's start-up archive. Sourced by the launcher, which sets root, app, java_home and jvm.

# The start-up archive holds for one JVM, one place and one set of options.
archive_key="$root $java_home $(<"$java_home/release") $(<"$root/scripts/jvm.options")"
is_archived() { [[ -f $app/archived && $(<"$app/archived") == "$archive_key" ]]; }

# Short runs record the classes to load, which halves the start-up. They are no ranks of any job.
# A method that only the quick compiler saw here never goes to the optimising one, which would take
# a rank's only core while all others wait; the solver's arithmetic is machine code anyway.
# The methods of set-up and the probes go to the quick one at their second call: left out, they would count
# their calls and branches for the other, and threads that share such counters slow each other tenfold.
# The archive cannot do that for a lambda, so a loop that all threads run calls none for each point.
archive() {
  local classes early=(-XX:Tier0InvokeNotifyFreqLog=7 -XX:Tier0BackedgeNotifyFreqLog=10)
  for classes in fem mesh physics linalg.SmallMatrices support.threads.Team hydro.setup hydro.boundary hydro.contact hydro.mass hydro.Laghos \
    device.gpu device.cpu.kernels.zone device.cpu.kernels.vector.CpuProbe io.probe io.format.ShapeFunctions; do
    early+=("-XX:CompileCommand=CompileThresholdScaling,rankine.$classes*::*,0.01")
  done
  early+=(-XX:CompileCommand=CompileThresholdScaling,java.{lang.FdLibm,util.Arrays,util.concurrent.atomic}'*::*,0.01')
  # The passes' sum over rows is the exception: it is short, and the optimising compiler halves its time.
  early+=(-XX:CompileCommand=exclude,rankine.device.cpu.kernels.zone.CpuPassKernels::sum)
  rm -f "$app/rankine.aot"
  env -i PATH="$PATH" ${RANKINE_METIS:+"RANKINE_METIS=$RANKINE_METIS"} "${jvm[@]}" -XX:TieredStopAtLevel=1 "${early[@]}" \
    -Drankine.rehearsal=true "-XX:AOTCacheOutput=$app/new.aot" -jar "$app/rankine.jar" >"$root/target/archive.log" 2>&1 &&
    mv "$app/new.aot" "$app/rankine.aot" ||
    say "start-up will be slower: its archive could not be made (see $root/target/archive.log)"
  printf %s "$archive_key" >"$app/archived"
}
