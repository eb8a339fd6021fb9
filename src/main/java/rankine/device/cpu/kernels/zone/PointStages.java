package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;

/**
 * Plans a long point function as a loop over points for each of its {@link Pieces}. Values that
 * cross a cut wait in scratch space.
 */
public final class PointStages {
  private final Plan plan;
  private final Program program;
  private final int[] counts;

  /** Of the {@link #waiting} values, for each loop of the nest. */
  private final int[] strides;

  private final IntArrayList cuts;

  /** For each step whose value crosses a cut, its field in {@link #waiting}; else -1. */
  private final int[] places;

  private final Region waiting;

  /** Connects a point function to memory within one loop over points. */
  public interface Ports {
    Expr read(int input);

    void write(int output, Expr value);
  }

  /** For a nest of loops over points, with these trips. */
  public PointStages(Plan plan, Program program, int... counts) {
    this.plan = plan;
    Pieces pieces = Pieces.of(program);
    this.program = pieces.program();
    cuts = pieces.cuts();
    this.counts = counts;
    strides = new int[counts.length];
    int points = 1;
    for (int level = counts.length - 1; level >= 0; level--) {
      strides[level] = points;
      points *= counts[level];
    }
    places = new int[program.steps().size()];
    waiting = plan.scratch(assignPlaces(), 1, points);
  }

  /** Gives places to the crossing values, reusing one after the piece that last reads it. */
  private int assignPlaces() {
    int[] lastUse = new int[places.length];
    for (int step = 0; step < places.length; step++) {
      for (int operand : program.steps().get(step).operands()) {
        lastUse[operand] = step;
      }
    }
    Arrays.fill(places, -1);
    IntArrayList busyUntil = new IntArrayList();
    for (int piece = 0; piece + 1 < cuts.size(); piece++) {
      for (int step = cuts.get(piece); step < cuts.get(piece + 1); step++) {
        if (!program.steps().get(step).isLeaf() && lastUse[step] >= cuts.get(piece + 1)) {
          int place = 0;
          while (place < busyUntil.size() && busyUntil.get(place) >= cuts.get(piece)) {
            place++;
          }
          busyUntil.resize(Math.max(busyUntil.size(), place + 1));
          busyUntil.set(place, lastUse[step]);
          places[step] = place;
        }
      }
    }
    return busyUntil.size();
  }

  /** Plans the whole function for one run of points. */
  public void plan(Function<LoopBuilder, Ports> connect) {
    for (int piece = 0; piece + 1 < cuts.size(); piece++) {
      LoopBuilder loop = plan.loop(counts);
      Ports ports = connect.apply(loop);
      LoopBuilder.Cursor crossing = loop.walk(waiting, strides);
      Map<Integer, Expr> values = new HashMap<>();
      IntFunction<Expr> valueOf =
          step -> values.computeIfAbsent(step, _ -> fetch(step, ports, crossing));
      for (int step = cuts.get(piece); step < cuts.get(piece + 1); step++) {
        if (!program.steps().get(step).isLeaf()) {
          values.put(step, program.rebuild(step, valueOf));
        }
        if (places[step] >= 0) {
          crossing.store(places[step] * waiting.fieldStride(), valueOf.apply(step));
        }
        for (int output = 0; output < program.outputs().size(); output++) {
          if (program.outputs().get(output) == step) {
            ports.write(output, valueOf.apply(step));
          }
        }
      }
      loop.end();
    }
  }

  private Expr fetch(int number, Ports ports, LoopBuilder.Cursor crossing) {
    Program.Step step = program.steps().get(number);
    return switch (step.op()) {
      case CONSTANT -> Expr.of(step.value());
      case INPUT -> ports.read(step.input());
      default -> crossing.load(places[number] * waiting.fieldStride());
    };
  }
}
