package dev.docket.it.bench;

import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** One measurement by wrk, pinned to the first core beside the mock provider. */
record Load(long calls, double perSecond, double medianMicros) {
  private static final String SCRIPT =
      """
      wrk.method = "POST"
      wrk.body = io.open(os.getenv("BODY")):read("*a")
      done = function(summary, latency)
        local e = summary.errors
        io.write(string.format("RESULT %d %d %d %d\\n", summary.requests, summary.duration,
          latency:percentile(50), e.connect + e.read + e.write + e.status + e.timeout))
      end
      """;

  static Load measure(
      Sandbox box, String url, List<String> headers, Path body, int connections, int seconds)
      throws IOException {
    box.environment.put("BODY", body.toString());
    List<String> all =
        Stream.concat(
                Stream.of("Content-Type: application/json", "Authorization: Bearer dummy"),
                headers.stream())
            .flatMap(header -> Stream.of("-H", header))
            .toList();
    String out =
        Bench.run(
            box,
            Sandbox.words(
                "taskset",
                "-c",
                "0",
                "wrk",
                "-t1",
                "-c" + connections,
                "-d" + seconds + "s",
                "--timeout",
                "10s",
                "-s",
                box.write("post.lua", SCRIPT),
                all,
                url));
    long[] figures =
        Stream.of(out.substring(out.indexOf("RESULT ") + 7).strip().split(" "))
            .mapToLong(Long::parseLong)
            .toArray();
    if (figures[3] > 0) {
      throw new IllegalStateException("calls failed:\n" + out);
    }
    return new Load(figures[0], figures[0] * 1e6 / figures[1], (double) figures[2]);
  }

  /** A chat request of about this many bytes, whose messages hold source code. */
  static String request(int bytes, int messages, String members) {
    String line = "if (name.equals(\\\"value\\\")) { return total + 1; }\\n";
    String message =
        "{\"role\":\"user\",\"content\":\""
            + line.repeat((bytes / messages - 28) / line.length())
            + "\"}";
    return "{\"model\":\"gpt-4o-mini\",\"max_tokens\":16,"
        + members
        + "\"messages\":["
        + String.join(",", Collections.nCopies(messages, message))
        + "]}";
  }
}
