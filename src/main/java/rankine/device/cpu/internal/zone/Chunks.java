package rankine.device.cpu.internal.zone;

import java.util.Arrays;
import rankine.device.Restriction;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.Frame;
import rankine.device.cpu.internal.codegen.Script;
import rankine.support.Team;

/** A rank's zones, dealt to its threads: each has the same chunk of each part in every kernel. */
final class Chunks {
  final Restriction restriction;
  final ZoneShape shape;
  final Team team;
  final int lanes;

  /** By the parts' order. */
  final CpuRestriction[] parts;

  /** Writes the script of one chunk of a part. */
  @FunctionalInterface
  interface Author {
    Script write(CpuRestriction part, int chunk);
  }

  Chunks(Restriction restriction, ZoneShape shape, Team team) {
    this.restriction = restriction;
    this.shape = shape;
    this.team = team;
    lanes = restriction.batching().lanes();
    parts = new CpuRestriction[Restriction.Part.values().length];
    Arrays.setAll(
        parts, k -> new CpuRestriction(restriction, Restriction.Part.values()[k], shape, team));
  }

  static int number(Restriction.Part part) {
    return part == Restriction.Part.BORDER ? 0 : 1;
  }

  /** The threads that have a chunk. */
  int threads() {
    return Math.max(1, Math.max(parts[0].chunks(), parts[1].chunks()));
  }

  /** One for each thread, in its own memory. */
  Frame[] frames(int scratchDoubles) {
    Frame[] frames = new Frame[threads()];
    team.run(frames.length, thread -> frames[thread] = new Frame(scratchDoubles));
    return frames;
  }

  /** By part and chunk. */
  Script[][] scripts(Author author) {
    Script[][] scripts = new Script[parts.length][];
    for (int k = 0; k < parts.length; k++) {
      CpuRestriction part = parts[k];
      scripts[k] = new Script[part.chunks()];
      Arrays.setAll(scripts[k], chunk -> author.write(part, chunk));
    }
    return scripts;
  }
}
