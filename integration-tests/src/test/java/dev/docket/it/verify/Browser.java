package dev.docket.it.verify;

import dev.docket.it.harness.Loopback;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Headless Chromium, with no network, opening a page from a file. */
public final class Browser {
  private Browser() {}

  /** The page's DOM once its scripts have settled. */
  public static String dom(Sandbox box, Path page) throws IOException {
    return box.start(command(box, "--dump-dom", page.toUri())).finish().expect(0).out();
  }

  public static List<String> command(Sandbox box, Object... arguments) {
    // In the namespace we are root, as which Chromium starts only without its sandbox.
    return Loopback.only(
        Needs.program("chromium"),
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=" + box.home.resolve("chromium"),
        "--virtual-time-budget=20000",
        List.of(arguments));
  }
}
