package dev.docket.it.bench;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** nginx as the mock provider, and as the proxy that parses nothing. */
final class Nginx {
  static final String MOCK = "http://127.0.0.1:9100";
  static final String PROXY = "http://127.0.0.1:9200";

  /** The base path under which the mock answers with a stream of 200 events. */
  static final String STREAM = "/stream";

  private static final String EVENT =
      "data:"
          + " {\"id\":\"c1\",\"object\":\"chat.completion.chunk\",\"created\":1,\"model\":\"gpt-4o-mini\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\"%s\"},\"finish_reason\":%s}],%s}\n\n";

  private static final String ANSWER =
      "{\"id\":\"c1\",\"object\":\"chat.completion\",\"created\":1,\"model\":\"gpt-4o-mini\",\"choices\":[{\"index\":0,\"message\":{\"role\":\"assistant\",\"content\":\"ok\"},\"finish_reason\":\"stop\"}],\"usage\":{\"prompt_tokens\":500,\"completion_tokens\":1,\"total_tokens\":501}}";

  private static final List<String> WORDS =
      List.of(
          " the", " total", ",", " of", ".\\n\\n", " \\\"value", " café", " a", " is", "()", "x");

  private Nginx() {}

  /** The text of a stream's event, as JSON spells it. */
  static String word(int index) {
    return WORDS.get(index % WORDS.size());
  }

  /** Like OpenAI's, the events differ in their text and in some random padding. */
  private static String events() {
    Random random = new Random(1);
    StringBuilder events = new StringBuilder();
    for (int i = 0; i < 199; i++) {
      String padding = Long.toHexString(random.nextLong() >>> random.nextInt(60));
      events.append(EVENT.formatted(word(i), "null", "\"obfuscation\":\"" + padding + '"'));
    }
    return events
        + EVENT.formatted(
            "", "\"stop\"", "\"usage\":{\"prompt_tokens\":12000,\"completion_tokens\":200}")
        + "data: [DONE]\n\n";
  }

  static Running mock(Sandbox box) throws IOException {
    Path events = box.write("events", events());
    return start(
        box,
        "mock",
        0,
        // nginx serves a file to a POST only as an error page.
        "server { listen 127.0.0.1:9100; location / { default_type application/json; return 200 '"
            + ANSWER
            + "'; } location "
            + STREAM
            + " { error_page 405 =200 /events; return 405; }"
            + " location = /events { default_type text/event-stream; alias "
            + events
            + "; } }");
  }

  static Running proxy(Sandbox box) throws IOException {
    return start(
        box,
        "proxy",
        1,
        // With smaller buffers nginx would pass requests and streams through files.
        "client_body_buffer_size 4m; proxy_buffer_size 64k; proxy_buffers 4 64k; upstream m {"
            + " server 127.0.0.1:9100; keepalive 64; keepalive_requests 100000000; } server {"
            + " listen 127.0.0.1:9200; location / { proxy_pass http://m; proxy_http_version 1.1;"
            + " proxy_set_header Connection ''; } }");
  }

  private static Running start(Sandbox box, String name, int core, String servers)
      throws IOException {
    String temp =
        Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
            .map(kind -> kind + "_temp_path tmp; ")
            .collect(Collectors.joining());
    Path config =
        box.write(
            name + ".conf",
            "pid "
                + name
                + ".pid; user root; daemon off; master_process off; error_log stderr; events {}"
                + " http { access_log off; client_max_body_size 8m; keepalive_requests 100000000; "
                + temp
                + servers
                + " }");
    Running nginx =
        box.start(
            Sandbox.words(
                "taskset",
                "-c",
                core,
                "/usr/sbin/nginx",
                "-e",
                "stderr",
                "-p",
                box.work,
                "-c",
                config));
    Await.until("nginx", () -> Files.exists(box.work.resolve(name + ".pid")));
    return nginx;
  }
}
