package dev.docket.mcpserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Answers requests from standard input one at a time, each in the era that it was asked in. */
public final class DocketServer {
  private static final int PARSE_ERROR = -32700;
  private static final int INVALID_REQUEST = -32600;
  private static final int INVALID_PARAMS = -32602;

  private final String version;
  private final Toolbox box;
  private final Map<Boolean, Era> eras = new HashMap<>();

  public DocketServer(String version, Records records, LiveRun run) {
    // The SDK logs through SLF4J, which would complain that it has nowhere to write.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    this.version = version;
    this.box =
        new Toolbox(
            List.of(
                new BudgetTool(run),
                new NoteTool(run),
                new ListRunsTool(records),
                new VerifyTool(records),
                new ExplainTool(records),
                new CompareTool(records)),
            new JacksonMcpJsonMapper(JsonMapper.shared()));
  }

  /** Serves until the input ends. */
  public void serve(InputStream in, OutputStream out) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      for (String answer : line.isBlank() ? List.<String>of() : answers(line)) {
        out.write((answer + "\n").getBytes(UTF_8));
        out.flush();
      }
    }
  }

  private List<String> answers(String line) {
    Json message;
    try {
      message = JsonReader.parse(line);
    } catch (MalformedJsonException e) {
      return error(Json.NULL, PARSE_ERROR, e.reason());
    }
    if (!(message instanceof JsonObject)) {
      return error(Json.NULL, INVALID_REQUEST, "send one JSON object on each line");
    } else if (!message.get("id").exists() || !message.get("method").exists()) {
      return List.of();
    }
    boolean modern =
        message.get("method").is("server/discover")
            || message
                .get("params")
                .get("_meta")
                .get("io.modelcontextprotocol/protocolVersion")
                .exists();
    Era era =
        eras.computeIfAbsent(
            modern, first -> modern ? new ModernEra(box, version) : new ClassicEra(box, version));
    try {
      List<String> answers = new ArrayList<>();
      for (Object answer : era.answer(line).toIterable()) {
        answers.add(box.mapper().writeValueAsString(answer));
      }
      return answers;
    } catch (IOException | RuntimeException e) {
      return error(
          message.get("id"), INVALID_PARAMS, "the request cannot be served: " + e.getMessage());
    }
  }

  private static List<String> error(Json id, int code, String why) {
    return List.of(
        JsonText.compact(
            Json.object()
                .put("jsonrpc", "2.0")
                .put("id", id)
                .put("error", Json.object().put("code", code).put("message", why))));
  }
}
