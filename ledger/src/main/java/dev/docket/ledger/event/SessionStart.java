package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first event: who ran what, and which program keeps the record.
 *
 * @param settings the run's other settings, such as its upstreams, and further members of {@code
 *     host}
 */
public record SessionStart(
    String sessionId,
    String docketNumber,
    @Nullable String label,
    List<String> argv,
    String cwd,
    String toolVersion,
    JsonObject settings)
    implements Event {
  public static final String TYPE = "session.start";
  public static final String WRITER = "docket-java";

  /** The rules by which a receipt follows from this ledger. A released derivation never changes. */
  public static final long DERIVATION = 1;

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    JsonObject host =
        Json.object()
            .putAll(settings.get("host"))
            .put("platform", System.getProperty("os.name") + " " + System.getProperty("os.version"))
            .put("machine", System.getProperty("os.arch"))
            .put("java", System.getProperty("java.version"));
    return settings
        .without()
        .put("argv", Json.strings(argv))
        .put("cwd", cwd)
        .put("docket_number", docketNumber)
        .put("host", host)
        .put("label", label)
        .put("session_id", sessionId)
        .put("tool", Json.object().put("name", "docket").put("version", toolVersion))
        .put("writer", Json.object().put("derivation", DERIVATION).put("name", WRITER));
  }
}
