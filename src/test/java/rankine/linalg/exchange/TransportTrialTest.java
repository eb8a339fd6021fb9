package rankine.linalg.exchange;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;
import rankine.device.Transport;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.host.Host;

/** The trial and the choice, on CPUs, over a network whose faults the test decides. */
class TransportTrialTest {
  private static final Duration SHORT = Duration.ofMillis(100);
  private static final Duration AMPLE = Duration.ofMinutes(2);

  /** It claims to take device memory, and on rank 1 its parcels meet the fault. */
  private static Communicator faulty(Communicator comm, String fault) {
    Communicator.Transfer lost =
        new Communicator.Transfer() {
          @Override
          public boolean advance() {
            return !fault.equals("hangs");
          }

          @Override
          public void finish() {
            // Nothing arrives.
          }
        };
    return (Communicator)
        Proxy.newProxyInstance(
            Communicator.class.getClassLoader(),
            new Class<?>[] {Communicator.class},
            (_, method, arguments) -> {
              Object result = method.invoke(comm, arguments);
              return switch (method.getName()) {
                case "acceptsDeviceMemory" -> true;
                case "post" -> comm.rank() == 1 && !fault.equals("none") ? lost : result;
                default -> result;
              };
            });
  }

  private static String choice(Machine machine, Duration limit) {
    Communicator comm = machine.comm();
    List<String> said = new ArrayList<>();
    Transports.firstThatWorks(
        List.of("gpu-aware", "host"),
        name ->
            name.equals("host")
                ? machine.transport()
                : Transports.gpuAware(comm, machine.device(), new TransportTrial(comm, limit)),
        said::add);
    return String.join("\n", said);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "none|Transport: gpu-aware",
        "drops|Transport: host (not gpu-aware, as a trial message reached rank 1 damaged)",
        "hangs|Transport: host (not gpu-aware, as a trial message did not end within"
      })
  void allRanksPassOverAWayThatFailsOnOne(String fault, String expected) {
    Duration limit = fault.equals("hangs") ? SHORT : AMPLE;
    for (String said :
        ThreadWorld.run(
            3, comm -> Machines.on("cpu", 1, faulty(comm, fault), on -> choice(on, limit)))) {
      assertTrue(said.startsWith(expected), said);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theRingPassesOnASoundTransportAndFailsOnASilentOne(int ranks) {
    Machines.onRanks(
        ranks,
        "cpu",
        1,
        machine -> {
          TransportTrial trial = new TransportTrial(machine.comm(), AMPLE);
          trial.withinLimit("", trial.exchangeAndSum(machine.transport(), machine.device()));
          Runnable wrong = trial.exchangeAndSum(withoutSums(machine.transport()), machine.device());
          if (ranks > 1) {
            assertThrows(RunFailedException.class, () -> trial.withinLimit("", wrong));
          }
          return true;
        });
  }

  private static Transport withoutSums(Transport transport) {
    return (Transport)
        Proxy.newProxyInstance(
            Transport.class.getClassLoader(),
            new Class<?>[] {Transport.class},
            (_, method, arguments) ->
                method.getName().equals("sum") ? null : method.invoke(transport, arguments));
  }

  @Test
  void aCallThatNeverReturnsIsGivenUp() {
    Semaphore never = new Semaphore(0);
    TransportTrial trial = new TransportTrial(new SingleProcess(), SHORT);
    Transports.Opener stuck =
        _ -> {
          trial.together(() -> trial.withinLimit("the start", never::acquireUninterruptibly));
          throw new AssertionError("the start ended");
        };
    String message =
        assertThrows(
                BadInputException.class,
                () -> Transports.firstThatWorks(List.of("nccl"), stuck, Machines.SILENT))
            .getMessage();
    never.release();
    assertTrue(message.contains("nccl transport cannot work here: the start did not"), message);
  }

  @Test
  void theLimitIsWholeSeconds() {
    assertEquals(Duration.ofMinutes(5), Host.seconds("RANKINE_TRANSPORT_SECONDS", " 300"));
    assertThrows(BadInputException.class, () -> Host.seconds("RANKINE_TRANSPORT_SECONDS", "5m"));
    assertThrows(BadInputException.class, () -> Host.seconds("RANKINE_TRANSPORT_SECONDS", "0"));
  }
}
