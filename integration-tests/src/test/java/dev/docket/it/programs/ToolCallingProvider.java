package dev.docket.it.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.docket.gateway.dialect.Operation;
import dev.docket.it.harness.LiveRun;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * A provider on port 9100 that makes a coding agent run one shell command and then finish, or run
 * it for ever. It lasts as long as the command in its arguments, and logs each model call that it
 * gets.
 */
public final class ToolCallingProvider {
  public static final String URL = "http://127.0.0.1:9100";
  public static final String PROOF = "proof.txt";

  private static final Set<String> SHELLS =
      Set.of("Bash", "bash", "exec_command", "shell_command", "run_shell_command");

  private ToolCallingProvider() {}

  /** Takes {@code once} or {@code forever}, the log file, and the command. */
  public static void main(String[] args) throws Exception {
    AtomicInteger calls = new AtomicInteger();
    Path log = Files.writeString(Path.of(args[1]), "");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 9100), 64);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] bytes = exchange.getRequestBody().readAllBytes();
            String path = exchange.getRequestURI().getPath();
            Operation operation = Operation.of(exchange.getRequestMethod(), path);
            if (operation.kind() != Operation.Kind.METERED) {
              exchange.sendResponseHeaders(404, -1);
              return;
            }
            boolean zstd = "zstd".equals(exchange.getRequestHeaders().getFirst("content-encoding"));
            String text =
                new String(
                    zstd
                        ? new io.airlift.compress.zstd.ZstdInputStream(
                                new ByteArrayInputStream(bytes))
                            .readAllBytes()
                        : bytes,
                    UTF_8);
            String model =
                operation.model() != null
                    ? operation.model()
                    : JsonReader.parse(text).get("model").text();
            String shell =
                SHELLS.stream()
                    .filter(name -> text.contains("\"name\":\"" + name + "\""))
                    .findFirst()
                    .orElse(null);
            boolean done = shell == null || (args[0].equals("once") && text.contains("> " + PROOF));
            Files.writeString(log, path + " " + model + "\n", StandardOpenOption.APPEND);
            exchange.getResponseHeaders().set("content-type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            exchange
                .getResponseBody()
                .write(
                    answer(path, model, done ? null : shell, calls.incrementAndGet())
                        .getBytes(UTF_8));
          }
        });
    server.start();
    System.exit(
        new ProcessBuilder(List.of(args).subList(2, args.length)).inheritIO().start().waitFor());
  }

  /** Every answer has 1,000 tokens in and 100 out. */
  private static String answer(String path, String model, String shell, int call) {
    JsonObject input =
        Json.object()
            .put("exec_command".equals(shell) ? "cmd" : "command", "echo " + call + " > " + PROOF);
    String arguments =
        JsonText.compact(
            Json.of(
                input
                    .put(
                        "description",
                        "exec_command".equals(shell) ? Json.ABSENT : Json.of("Leave proof"))
                    .toString()));
    String events;
    if (path.endsWith("/messages")) {
      events =
          """
          {'type':'message_start','message':{'id':'msg_$n','type':'message','role':'assistant','model':'$model','content':[],'usage':{'input_tokens':1000,'output_tokens':1}}}
          {'type':'content_block_start','index':0,'content_block':$block}
          {'type':'content_block_delta','index':0,'delta':$delta}
          {'type':'content_block_stop','index':0}
          {'type':'message_delta','delta':{'stop_reason':'$stop'},'usage':{'output_tokens':100}}
          {'type':'message_stop'}\
          """
              .replace(
                  "$block",
                  shell == null
                      ? "{'type':'text','text':''}"
                      : "{'type':'tool_use','id':'toolu_$n','name':'$shell','input':{}}")
              .replace(
                  "$delta",
                  shell == null
                      ? "{'type':'text_delta','text':'All done.'}"
                      : "{'type':'input_json_delta','partial_json':" + arguments + "}")
              .replace("$stop", shell == null ? "end_turn" : "tool_use");
    } else if (path.endsWith("/responses")) {
      events =
          """
          {'type':'response.created','response':{'id':'resp_$n','status':'in_progress','model':'$model'}}
          {'type':'response.output_item.done','output_index':0,'item':$item}
          {'type':'response.completed','response':{'id':'resp_$n','status':'completed','model':'$model','output':[$item],'usage':{'input_tokens':1000,'output_tokens':100,'total_tokens':1100}}}\
          """
              .replace(
                  "$item",
                  shell == null
                      ? "{'type':'message','id':'msg_$n','role':'assistant','content':[{'type':'output_text','text':'All"
                            + " done.'}]}"
                      : "{'type':'function_call','id':'fc_$n','call_id':'call_$n','name':'$shell','arguments':"
                          + arguments
                          + "}");
    } else {
      events =
          "{'candidates':[{'content':{'role':'model','parts':[$part]},'finishReason':'STOP'}],'usageMetadata':{'promptTokenCount':1000,'candidatesTokenCount':100,'totalTokenCount':1100},'modelVersion':'$model'}"
              .replace(
                  "$part",
                  shell == null
                      ? "{'text':'All done.'}"
                      : "{'functionCall':{'name':'$shell','args':" + input + "}}");
    }
    return LiveRun.json(
            events
                .replace("$n", Integer.toString(call))
                .replace("$model", model)
                .replace("$shell", String.valueOf(shell)))
        .lines()
        .map(
            event ->
                (JsonReader.parse(event).get("type") instanceof Json.Text type
                        ? "event: " + type.value() + "\n"
                        : "")
                    + "data: "
                    + event
                    + "\n\n")
        .collect(Collectors.joining());
  }
}
