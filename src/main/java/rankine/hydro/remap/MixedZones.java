package rankine.hydro.remap;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldValues;
import rankine.device.kernel.StateFields;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.hydro.State;
import rankine.hydro.state.ZoneData;
import rankine.hydro.state.ZonePoints;
import rankine.physics.Material;
import rankine.physics.ZoneLaws;
import rankine.physics.burn.ProgrammedBurn;
import rankine.physics.mixture.Closure;
import rankine.physics.mixture.MixedFields;

/**
 * The materials at the quadrature points, and their {@link Closure} in the steps. That is a pass of
 * its own over the mixed zones, whose results the point function reads. A pure zone takes its
 * material's law as in a run without a remap, and only its fractions and masses are kept up.
 */
public final class MixedZones {
  /** A zone is pure if all but one material together have no more of its volume than this. */
  private static final double PURE = 1e-15;

  private final ZonePoints zones;
  private final List<Material> materials;
  private final FieldValues fields;
  private final int count;
  private final boolean isHeated;

  /** m_l at the points, by material. */
  private final DoubleArray masses;

  /** 1 for each mixed zone. */
  private final DoubleArray marks;

  private final DoubleArray results;

  /**
   * The power that each material gets from its own heating, as of the last stage; empty without
   * any.
   */
  private final DoubleArray powers;

  /** The fractions' Bernstein coefficients, as output shows them. */
  private final DoubleArray coefficients;

  private final Runnable classify;
  private final Runnable close;
  private final Runnable show;

  /** At the points: α_l by material, then E_l, and then V. The first is of the accepted state. */
  private DoubleArray parts;

  private DoubleArray next;
  private @Nullable State accepted;
  private @Nullable State evaluated;
  private boolean isShown;
  private boolean isLatestAccepted;

  /** From the accepted state to the evaluated one. */
  private double elapsed;

  /** The energies are m_q (e + δ) of a state. */
  MixedZones(
      ZonePoints zones,
      List<Material> materials,
      ZoneLaws laws,
      boolean isHeated,
      FieldValues fields,
      BiFunction<Zone, Supplier<State>, Tensor> energies) {
    this.zones = zones;
    this.materials = materials;
    this.fields = fields;
    count = materials.size();
    ZoneShape shape = zones.spaces.shape();
    masses = zones.passes.array(count * shape.points());
    parts = zones.passes.array(partsPerZone());
    next = zones.passes.array(partsPerZone());
    marks = zones.passes.array(1);
    powers = zones.passes.array(isHeated ? count * shape.points() : 0);
    this.isHeated = isHeated;
    results = zones.passes.array(MixedFields.STATE.inZone(shape));
    coefficients = zones.passes.array(count * shape.l2Dofs());
    fields.put(MixedFields.STATE, results);
    DoubleArray parameters = fields.array(laws.field());
    classify = Zone.addPass(zones, "classify", zone -> classify(zone, laws, parameters));
    close =
        Zone.addPass(zones, "close", zone -> close(zone, energies.apply(zone, this::evaluated)));
    show = Zone.addPass(zones, "show", this::show);
  }

  /** The numbers that a zone keeps for so many materials. */
  static int perZone(ZoneShape shape, int materials, boolean isHeated) {
    return ((isHeated ? 6 : 5) * materials + 5) * shape.points() + materials * shape.l2Dofs() + 1;
  }

  private int partsPerZone() {
    return (2 * count + 1) * zones.spaces.shape().points();
  }

  /** m_l at the points, material by material. */
  public ZoneData masses() {
    return ZoneData.of("material_masses", masses, count * zones.spaces.shape().points());
  }

  /** At the points: α_l material by material, then E_l likewise, and then V. */
  public ZoneData parts() {
    return new ZoneData("material_states", () -> parts, partsPerZone());
  }

  /** The {@link #parts} of the last evaluation. */
  public ZoneData latest() {
    return new ZoneData("", () -> isLatestAccepted ? parts : next, partsPerZone());
  }

  /** For the sources to write, material by material at the points. */
  public ZoneData powers() {
    return ZoneData.of("", powers, count * zones.spaces.shape().points());
  }

  /** The fractions' Bernstein coefficients, material by material. */
  public ZoneData fractions() {
    return new ZoneData(
        "fractions",
        () -> {
          if (!isShown) {
            show.run();
            isShown = true;
          }
          return coefficients;
        },
        count * zones.spaces.shape().l2Dofs());
  }

  /** The views of what a zone's points hold, with a field for each material. */
  record View(Tensor masses, Tensor fractions, Tensor energies, Tensor volumes) {
    Closure.Parts at(Iteration at) {
      return new Closure.Parts(
          at.get(volumes), at.fields(masses), at.fields(fractions), at.fields(energies));
    }
  }

  /** Of the accepted state. */
  View view(Zone zone) {
    Tensor all = tensor(zone, () -> parts);
    return new View(
        zone.pass.array(masses, zone.points(count)),
        all.part(Tensor.FIELD, 0, count),
        all.part(Tensor.FIELD, count, count),
        all.field(2 * count));
  }

  private Tensor tensor(Zone zone, Supplier<DoubleArray> array) {
    return zone.pass.current(array, zone.points(2 * count + 1));
  }

  /** Takes up what has been written into the masses and the parts, for that state. */
  void takeUp(State state) {
    classify.run();
    accepted = state;
    evaluate(state, 0);
    accept(state);
  }

  /**
   * Gives the point function the mixed zones' results in a stage's state, or in the accepted one.
   */
  public void evaluate(State state, double sinceAccepted) {
    elapsed = sinceAccepted;
    evaluated = state;
    isLatestAccepted = false;
    close.run();
  }

  /** Says that the accepted state may have been changed. */
  public void markStale() {
    evaluated = null;
  }

  /** Makes the results those of the accepted state, after a change or a rejected step. */
  public void restore() {
    if (!isAtRest()) {
      evaluate(Objects.requireNonNull(accepted), 0);
    }
  }

  /** Keeps the parts of the last evaluation, which was of that state. */
  public void accept(State state) {
    DoubleArray old = parts;
    parts = next;
    next = old;
    accepted = state;
    isLatestAccepted = true;
    isShown = false;
  }

  private State evaluated() {
    return Objects.requireNonNull(evaluated);
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isAtRest() {
    return evaluated == accepted;
  }

  /** Marks the mixed zones, and gives each zone the law of the material that it has most of. */
  private void classify(Zone zone, ZoneLaws laws, DoubleArray parameters) {
    PassBuilder pass = zone.pass;
    Tensor all = tensor(zone, () -> parts);
    pass.copy(all, tensor(zone, () -> next));
    Tensor weights = zone.weights(Zone.INSIDE);
    Tensor means =
        pass.sum(pass.map(at -> at.get(all.part(Tensor.FIELD, 0, count)).times(at.get(weights))));
    Tensor mark = pass.array(marks, zone.whole(1));
    Tensor chosen = pass.array(parameters, zone.whole(laws.parameters()));
    pass.each(
        at -> {
          Expr[] shares = at.fields(means);
          Expr most = Expr.of(-1);
          Expr[] own = Expr.vector(laws.parameters(), _ -> Expr.ZERO);
          for (int l = 0; l < count; l++) {
            double[] constants = laws.parameters(materials.get(l));
            for (int k = 0; k < own.length; k++) {
              own[k] = Expr.ifLess(most, shares[l], Expr.of(constants[k]), own[k]);
            }
            most = most.max(shares[l]);
          }
          Expr present =
              Expr.sum(
                  Expr.vector(
                      count, l -> Expr.ifLess(Expr.of(PURE), shares[l], Expr.ONE, Expr.ZERO)));
          at.setLine(chosen, Tensor.FIELD, own);
          at.set(mark, present.plus(-1).min(Expr.ONE));
        });
    Tensor speed =
        pass.array(results, zone.points(MixedFields.STATE.count())).field(MixedFields.SOUND_SPEED);
    pass.set(speed, at -> Expr.of(-1));
  }

  /** The accepted state only shares out its energy, so that a restart finds the same bits. */
  private void close(Zone zone, Tensor energy) {
    PassBuilder pass = zone.pass;
    Tensor mark = pass.onlyWhere(marks);
    Tensor moves = pass.scalar(() -> isAtRest() ? 0 : 1);
    Tensor volumes =
        zone.volumes(
            zone.mesh(zone.gather(() -> evaluated().position(), zone.dimension), Zone.INSIDE));
    View before = view(zone);
    Tensor after = tensor(zone, () -> next);
    Tensor length = pass.scalar(() -> elapsed);
    Optional<Tensor> heating =
        isHeated ? Optional.of(pass.array(powers, zone.points(count))) : Optional.empty();
    Tensor found = pass.array(results, zone.points(MixedFields.STATE.count()));
    Function<Iteration, Expr> burnt = burnFraction(zone);
    pass.each(
        at -> {
          Closure closure = new Closure(materials, burnt.apply(at));
          Closure.Parts start = before.at(at);
          Closure.Parts strained = closure.strained(start, at.get(volumes));
          Expr isMixed = at.get(mark);
          Expr isStrained = isMixed.times(at.get(moves));
          Expr[] energies =
              where(
                  isStrained,
                  heating
                      .map(own -> Expr.axpy(at.get(length), at.fields(own), strained.energies()))
                      .orElse(strained.energies()),
                  start.energies());
          Closure.Parts now =
              new Closure.Parts(
                  Expr.ifLess(Expr.ZERO, isMixed, strained.volume(), start.volume()),
                  start.masses(),
                  where(isStrained, strained.fractions(), start.fractions()),
                  where(
                      isMixed,
                      Closure.summingTo(at.get(energy), start.masses(), energies),
                      energies));
          at.setLine(after.part(Tensor.FIELD, 0, count), Tensor.FIELD, now.fractions());
          at.setLine(after.part(Tensor.FIELD, count, count), Tensor.FIELD, now.energies());
          at.set(after.field(2 * count), now.volume());
          Closure.Response response = closure.response(now);
          Expr[] state = {response.pressure(), response.soundSpeed(now), response.woodSpeed(now)};
          at.setLine(found, Tensor.FIELD, where(isMixed, state, Expr.vector(3, _ -> Expr.of(-1))));
        });
  }

  private Function<Iteration, Expr> burnFraction(Zone zone) {
    if (materials.stream().allMatch(material -> material.explosive().isEmpty())) {
      return _ -> Expr.ONE;
    }
    Tensor lighting =
        zone.pass.array(
            fields.array(ProgrammedBurn.LIGHTING), zone.points(ProgrammedBurn.LIGHTING.count()));
    Tensor time = zone.pass.scalar(() -> fields.number(StateFields.CLOCK, 0));
    return at -> ProgrammedBurn.fraction(at.fields(lighting), at.get(time));
  }

  private static Expr[] where(Expr positive, Expr[] then, Expr[] otherwise) {
    return Expr.vector(then.length, k -> Expr.ifLess(Expr.ZERO, positive, then[k], otherwise[k]));
  }

  /** The projection of the points' fractions, kept from 0 to 1 and with a sum of 1. */
  private void show(Zone zone) {
    PassBuilder pass = zone.pass;
    double[] ones = new double[zone.shape.l2Dofs()];
    Arrays.fill(ones, 1);
    Limiter limiter = new Limiter(pass, pass.constant(ones, zone.l2Dofs(1)));
    Tensor limited =
        limiter.limit(
            zone.project(view(zone).fractions()),
            pass.constant(new double[] {0}, zone.whole(1)),
            pass.constant(new double[] {1}, zone.whole(1)));
    pass.copy(limiter.summingToOne(limited), pass.array(coefficients, zone.l2Dofs(count)));
  }
}
