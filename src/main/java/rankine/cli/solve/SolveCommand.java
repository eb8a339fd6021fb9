package rankine.cli.solve;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rankine.cli.files.Outputs;
import rankine.cli.files.Restart;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.cli.flags.MeshOptions;
import rankine.cli.flags.Parser;
import rankine.cli.flags.TypedPath;
import rankine.cli.machine.Hardware;
import rankine.cli.print.Console;
import rankine.cli.print.RunRecord;
import rankine.cli.verify.BuiltInCheck;
import rankine.comm.Communicator;
import rankine.comm.Loopback;
import rankine.device.gpu.CudaDevice;
import rankine.hydro.Observer;
import rankine.hydro.Sizes;
import rankine.hydro.settings.Options;
import rankine.io.SharedFiles;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;

/** {@code rankine [flags]}: runs the solver, or sizes the run. */
public final class SolveCommand {
  /** So many bytes at each end of a checkpoint tell it from another, by its clock and checksums. */
  private static final long CHECKPOINT_ENDS = 1 << 20;

  private static final List<Parser.Unsupported> VARIANTS =
      List.of(
          new Parser.Unsupported(
              "(no-|enable-|disable-)?(amr|drl)|rt|dt|(de)?ref-threshold",
              "Laghos's variant with adaptive refinement"),
          new Parser.Unsupported(
              "(not?-)?(cuda|hip|uvm|share|sync|hcpo)|no-aware|oc|ov|occa-(config|verbose)|device-info",
              "Laghos's CUDA, HIP, RAJA or OCCA variant, for which -d cuda stands here"),
          new Parser.Unsupported(
              "(no-)?(offline|online|restore|writesol|soldiff|(build|use)-database|rom.*|greedy.*|dmd.*|rdim.*)",
              "Laghos's variant with reduced-order models"));

  private SolveCommand() {}

  public static Parser parser() {
    return new Parser(
            "rankine [flags]%n       rankine verify checks|published|solver|accuracy [flags]",
            "High-order Lagrangian hydrodynamics, with the flags and the numbers of Laghos.%n",
            Flags.all())
        .lacking(VARIANTS);
  }

  /** Runs what {@link #parser} made of the arguments. */
  public static void run(
      Options given, List<String> arguments, Communicator comm, Console console, long began) {
    if (given.has(Flags.RANKS) && !given.get(Flags.DRY_RUN)) {
      throw new BadInputException(
          "--ranks only plans a --dry-run. To run on several ranks, start with mpirun -np N.");
    }
    if (Flags.imitatesLaghos(given)) {
      console.keepOutputForLaghos();
    }
    Options options =
        CaseOptions.expand(
            Flags.imitatesLaghos(given) ? LaghosLayout.DEFAULTS.overriddenBy(given) : given, comm);
    Outputs.checkFlags(options, comm);
    TypedPath.of(options, Flags.RESTART)
        .ifPresent(
            file -> SharedFiles.requireSame(comm, Flags.RESTART.name(), file, CHECKPOINT_ENDS));
    if (options.get(Flags.DRY_RUN)) {
      size(options, comm, console);
    } else {
      RunRecord record = new RunRecord(List.of(), arguments, options, comm, console);
      record.around(() -> solve(options, record, comm, console, began));
    }
  }

  /** Collective. */
  private static Job job(
      Options options, Optional<Restart> restart, Communicator comm, int ranks, Notices notices) {
    if (restart.isPresent()) {
      return restart.get().job(options, ranks, notices);
    }
    byte[] mesh =
        MeshOptions.namesFile(options)
            ? comm.readOnFirst(() -> MeshOptions.content(options))
            : new byte[0];
    return Job.of(options, mesh, ranks, notices);
  }

  private static void size(Options options, Communicator comm, Console console) {
    Job job =
        job(
            options,
            Restart.of(options),
            comm,
            options.get(Flags.RANKS) > 0 ? options.get(Flags.RANKS) : comm.size(),
            console);
    Report report = new Report(console);
    Sizes sizes = job.sizes();
    console.say(
        "Dry run for %s on %s",
        Text.count(job.ranks(), "rank"), Flags.usesGpu(options) ? "cuda" : "cpu");
    report.serialZones(job);
    report.dofs(sizes);
    BigInteger zones = job.mesh().zonesPerRank(job.ranks());
    console.say(
        "Per rank, at most: %d zones, about %d kinematic dofs, %d energy dofs",
        zones,
        sizes.kinematicDofs().multiply(zones).divide(sizes.zones()),
        sizes.energyDofs().multiply(zones).divide(sizes.zones()));
    report.memoryEstimate(job);
    if (job.mesh().serialZones().compareTo(BigInteger.valueOf(job.ranks())) < 0) {
      console.warn(
          "the serial mesh has fewer zones than there are ranks, so some would be idle. Move levels from -rp to -rs.");
    }
    if (job.memory(job.ranks()).indexShare() > 1) {
      console.warn("that is more than the 32-bit indices of one rank can hold. Use more ranks.");
    }
  }

  private static void solve(
      Options options, RunRecord record, Communicator comm, Console console, long began) {
    if (Flags.usesGpu(options)) {
      CudaDevice.loadInBackground();
    }
    List<String> notes = new ArrayList<>();
    Optional<Restart> restart = Restart.of(options);
    Job job = job(options, restart, comm, comm.size(), notes::add);
    Optional<BuiltInCheck> check =
        options.get(Flags.CHECKS) ? Optional.of(new BuiltInCheck(job)) : Optional.empty();
    JsonReport.describe(record, job);
    try (Outputs outputs = new Outputs(job, restart, record.claims(), comm, console)) {
      Report report = new Report(console);
      report.options(job);
      notes.forEach(console::say);
      Flags.noteDevice(options, console);
      Hardware hardware =
          new Hardware(options, options.get(Flags.LOOPBACK) ? new Loopback(comm) : comm, console);
      record.put("hardware", hardware::facts);
      if (Flags.imitatesLaghos(options)) {
        LaghosLayout.device(Flags.usesGpu(options), hardware.machine().transport().name())
            .forEach(console::sayAsLaghos);
      }
      Result result =
          new SolverRun(job, hardware, console)
              .run(check.isPresent() ? check.get() : Observer.NONE, outputs, began);
      report.result(job, result);
      JsonReport.finish(record, job, hardware, result);
      // Not after a failure: closing NCCL would wait for ranks that may never come.
      hardware.close();
      outputs.finish();
    }
    check.ifPresent(done -> done.report(console));
  }
}
