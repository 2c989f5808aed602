package dev.docket.it.bench;

import dev.docket.it.harness.Sandbox;
import dev.docket.it.resilience.Crashes;
import java.util.Random;

/** Two hundred rounds of {@code kill -9} under load. */
public final class CrashSoak {
  private static final int ROUNDS = 200;

  private CrashSoak() {}

  public static void main(String[] args) throws Exception {
    Sandbox box = Bench.sandbox();
    Random random = new Random(200);
    long calls = 0;
    for (int round = 0; round < ROUNDS; round++) {
      calls += Crashes.round(box, random);
    }
    Bench.row(
        "%d kills, %,d calls seen by the provider: all were in the recovered ledgers, and every"
            + " receipt verified.",
        ROUNDS, calls);
    System.exit(0);
  }
}
