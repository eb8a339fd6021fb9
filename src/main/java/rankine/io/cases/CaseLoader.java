package rankine.io.cases;

import java.nio.file.Path;
import java.util.Arrays;
import rankine.hydro.Remapping;
import rankine.hydro.Scheme;
import rankine.hydro.Simulation;
import rankine.hydro.SimulationBuilder;
import rankine.io.mesh.MeshReader;
import rankine.support.BadInputException;
import rankine.support.Notices;

/** From a case file to a builder that holds its mesh and its settings. */
final class CaseLoader {
  private CaseLoader() {}

  static SimulationBuilder load(Path file, Notices notices) {
    CaseFile source = new CaseFile(file.toString(), CaseFile.content(file));
    // The case says what each boundary is, so doubts about Laghos's walls do not apply.
    CaseFile.Placed placed =
        source
            .meshPath(file)
            .map(
                path ->
                    source.on(
                        MeshReader.open(
                            path.toString(), MeshReader.content(path), notices, _ -> {})))
            .orElseGet(() -> source.on(source.box()));
    SimulationBuilder builder =
        Simulation.builder(placed.scenario()).mesh(placed.mesh()).notices(notices);
    if (source.choosesStableCfl()) {
      builder.stableCfl();
    }
    builder.landOn(source.output(placed.mesh().dimension()).times());
    for (CaseFile.Setting setting : source.runSettings()) {
      try {
        if (setting.flag().equals("--remap")) {
          builder.remap(Remapping.Target.named(setting.value()));
        } else {
          apply(setting.flag(), Double.parseDouble(setting.value()), builder);
        }
      } catch (BadInputException e) {
        throw new BadInputException(setting.where() + ": " + e.getMessage(), e);
      }
    }
    return builder;
  }

  private static void apply(String flag, double value, SimulationBuilder builder) {
    switch (flag) {
      case "-rs" -> builder.refine((int) value);
      case "-ok" -> builder.kinematicOrder((int) value);
      case "-ot" -> builder.thermoOrder((int) value);
      case "-oq" -> builder.quadratureOrder((int) value);
      case "-cgm" -> builder.cgMaxIterations((int) value);
      case "--remap-every" -> builder.remapEvery((int) value);
      case "-tf" -> builder.finalTime(value);
      case "-cfl" -> builder.cfl(value);
      case "--min-dt" -> builder.minStep(value);
      case "-cgt" -> builder.cgTolerance(value);
      case "-s" ->
          builder.scheme(
              Arrays.stream(Scheme.values())
                  .filter(scheme -> scheme.number() == value)
                  .findFirst()
                  .orElseThrow());
      default -> throw new IllegalStateException("the builder has no setting for " + flag);
    }
  }
}
