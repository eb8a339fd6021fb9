package rankine.linalg.exchange;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.device.Transport;
import rankine.device.gpu.cuda.Nccl;
import rankine.linalg.Machines;

/** One GPU trades with itself, which runs all of a transport but the wire. */
class GpuTransportTest {
  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"host", "nccl"})
  void aMessageToOneselfArrives(String name) {
    Machines.on(
        "cuda",
        1,
        new SingleProcess(),
        machine -> {
          assumeTrue(name.equals("host") || Nccl.isInstalled(), "NCCL is not installed");
          double[] sent = new SplittableRandom(4).doubles(5000).toArray();
          double[] received = new double[sent.length];
          try (Transport transport =
                  Transports.choose(
                      name, machine.comm(), machine.device(), false, Machines.SILENT);
              Transport.Channel channel =
                  transport.open(new int[] {0}, new int[] {0, sent.length})) {
            assertEquals(name, transport.name());
            channel.outgoing().write(0, sent, sent.length);
            channel.start();
            channel.finish();
            transport.sum(channel.incoming(), 2, 3);
            channel.incoming().read(0, received, received.length);
          }
          assertArrayEquals(sent, received);
          return received;
        });
  }
}
