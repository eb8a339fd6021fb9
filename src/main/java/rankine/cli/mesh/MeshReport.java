package rankine.cli.mesh;

import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rankine.cli.print.Console;
import rankine.io.mesh.BoundaryTag;
import rankine.io.mesh.MeshFile;
import rankine.io.mesh.MeshQuality;
import rankine.mesh.BaseMesh;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Text;

/** The lines of {@code rankine mesh} that describe a file as it was given. */
record MeshReport(MeshFile file, Console console) {
  void print() {
    BaseMesh mesh = file.mesh();
    console.say("Format: " + file.format());
    console.say(
        "Zones: %d, %s, %s",
        mesh.zoneCount(),
        file.shape().plural(),
        file.order() == 1 ? "straight" : "curved, of order " + file.order());
    console.say("Vertices: " + mesh.joinedCount(0));
    StringJoiner bounds = new StringJoiner(", ", "Bounds: ", "");
    for (int axis = 0; axis < mesh.dimension(); axis++) {
      String low = coordinate(mesh.bounds().low(), axis);
      bounds.add(
          "xyz".charAt(axis) + " from " + low + " to " + coordinate(mesh.bounds().high(), axis));
    }
    console.say(bounds.toString());
    StringJoiner periods = new StringJoiner(", ");
    mesh.periods().vectors().forEach(period -> periods.add(tuple(axis -> number(period[axis]))));
    if (periods.length() > 0) {
      console.say("Periods: " + periods);
    }
    attributes();
    boundaries();
    quality();
  }

  private void attributes() {
    BaseMesh mesh = file.mesh();
    IntStream.range(0, (int) mesh.zoneCount())
        .mapToObj(file::zoneGroups)
        .flatMap(List::stream)
        .collect(Collectors.groupingBy(attribute -> attribute, TreeMap::new, Collectors.counting()))
        .forEach(
            (attribute, count) ->
                console.say(
                    "Attribute %s: %s",
                    label(attribute, file.zoneNames().getOrDefault(attribute, "")),
                    Text.count(count, "zone")));
  }

  private void boundaries() {
    for (BoundaryTag tag : file.boundaryTags()) {
      boolean wall = tag.tag() >= 1 && tag.tag() <= file.mesh().dimension();
      console.say(
          "Boundary %s: %s, %s%s",
          tag.tag() == 0 ? "with no tag" : "tag " + label(tag.tag(), tag.name()),
          Text.count(tag.faces(), "face"),
          wall
              ? "wall across " + "xyz".charAt(tag.tag() - 1)
              : tag.held() == 0
                  ? "free"
                  : tag.held() == tag.faces()
                      ? "all in walls"
                      : tag.held() + " in walls and the others free",
          tag.askew() > 0 ? ", " + tag.askew() + " not perpendicular to it" : "");
    }
  }

  private void quality() {
    BaseMesh mesh = file.mesh();
    MeshQuality quality = file.quality();
    console.say(
        "%s: %s in all, from %s to %s a zone",
        List.of("Length", "Area", "Volume").get(mesh.dimension() - 1),
        number(quality.volume()),
        number(quality.smallest()),
        number(quality.largest()));
    double[] worst = new RefinedMesh(mesh, 0).centre(quality.worstZone());
    console.say(
        "Shape quality (1 is ideal, 0 is flat): mean %.3f, worst %.3f at %s",
        quality.meanShape(), quality.worstShape(), tuple(axis -> coordinate(worst, axis)));
  }

  private String tuple(IntFunction<String> byAxis) {
    return IntStream.range(0, file.mesh().dimension())
        .mapToObj(byAxis)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String label(int number, String name) {
    return number + (name.isEmpty() ? "" : " \"" + name.replaceAll("\\p{Cc}", "?") + "\"");
  }

  /** A mesher's round-off about zero shows as 0. */
  private String coordinate(double[] point, int axis) {
    return number(
        Math.abs(point[axis]) < 1e-14 * file.mesh().bounds().width(axis) ? 0 : point[axis]);
  }

  /** Seven digits, without trailing zeros. */
  private static String number(double value) {
    return Text.format("%.7g", value + 0.0)
        .replaceFirst("(\\.\\d*?)0+(e|$)", "$1$2")
        .replaceFirst("\\.(e|$)", "$1");
  }
}
