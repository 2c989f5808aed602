package dev.docket.it.report;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import java.io.IOException;

/** A short run whose label, model, tool and file are named so as to be taken for markup. */
final class HostileRun {
  static final String LABEL =
      "=1+1 <img src=x onerror=alert(1)> [a](http://x.test) | \033[2J\nVERIFIED";
  static final String NAME = "</script><b>@all</b>";

  private HostileRun() {}

  /** Seven identical calls, a tool call and a new file: $0.0385 in all. */
  static void record(Sandbox box) throws IOException {
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live("--label", LABEL, "--max-usd", 1, provider.as("openai"))) {
      for (int call = 0; call < 7; call++) {
        run.post(LiveRun.CHAT, LiveRun.chat(""));
      }
      run.post("docket/tool/call", LiveRun.json("{'name':'" + NAME + "\\u001b[31m'}"));
      box.write("<u>\033[5m*new*.txt", "text");
      run.finish().expect(0);
    }
  }
}
