package rankine.support;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.support.host.ControlGroup;
import rankine.support.threads.Team;
import rankine.support.threads.ThreadBarrier;

class SupportTest {
  @Test
  void aTeamRunsEveryPartOnceInEveryJob() {
    int[] runs = new int[4];
    try (Team team = new Team(runs.length)) {
      for (int job = 0; job < 4000; job++) {
        team.run(1 + job % runs.length, part -> runs[part]++);
      }
    }
    assertArrayEquals(new int[] {4000, 3000, 2000, 1000}, runs);
  }

  @Test
  void aTeamThrowsWhatAPartThrewAndGoesOn() {
    try (Team team = new Team(3)) {
      assertThrows(
          ArithmeticException.class, () -> team.run(3, part -> Math.divideExact(1, part - 2)));
      AtomicInteger items = new AtomicInteger();
      team.forRanges(10, (_, from, to) -> items.addAndGet(to - from));
      assertEquals(10, items.get());
    }
  }

  @Test
  void partsThatMeetSeeWhatTheOthersWroteAndGetOneSum() {
    int[] rounds = new int[3];
    ThreadBarrier barrier = new ThreadBarrier(rounds.length);
    try (Team team = new Team(4)) {
      barrier.hold(
          team,
          part -> {
            for (int round = 1; round <= 50; round++) {
              rounds[part] = round;
              barrier.meet(part);
              assertEquals(round, rounds[(part + 1) % rounds.length]);
              double[] values = {round * part, part == 0 ? 1 : 1e-16, 7};
              barrier.sum(part, values, 2);
              assertArrayEquals(new double[] {3 * round, 1, 7}, values);
            }
          });
    }
  }

  @Test
  void aPartThatThrowsReleasesThoseThatWaitToMeetIt() {
    ThreadBarrier barrier = new ThreadBarrier(3);
    try (Team team = new Team(3)) {
      assertThrows(
          ArithmeticException.class,
          () -> barrier.hold(team, part -> barrier.meet(part + Math.divideExact(0, part - 2))));
      AtomicInteger met = new AtomicInteger();
      barrier.hold(
          team,
          part -> {
            met.incrementAndGet();
            barrier.meet(part);
            assertEquals(3, met.get());
          });
    }
  }

  @Test
  void theLimitsOfAllEnclosingControlGroupsAreFound(@TempDir Path mount) throws IOException {
    Files.createDirectories(mount.resolve("job/step"));
    Files.writeString(mount.resolve("job/step/memory.max"), "max\n");
    Files.writeString(mount.resolve("job/memory.max"), "1000\n");
    Files.writeString(mount.resolve("job/memory.stat"), "anon 300\nfile 600\n");
    assertEquals(
        List.of(new ControlGroup(mount.resolve("job").toString(), 700)),
        ControlGroup.read(List.of("0::/job/step"), mount));

    Files.createDirectories(mount.resolve("memory/job"));
    Files.writeString(mount.resolve("memory/memory.limit_in_bytes"), "9223372036854771712\n");
    Files.writeString(mount.resolve("memory/job/memory.limit_in_bytes"), "500\n");
    Files.writeString(mount.resolve("memory/job/memory.stat"), "total_rss 100\n");
    assertEquals(
        List.of(new ControlGroup(mount.resolve("memory/job").toString(), 400)),
        ControlGroup.read(List.of("3:cpu:/", "4:memory:/job"), mount));
  }
}
