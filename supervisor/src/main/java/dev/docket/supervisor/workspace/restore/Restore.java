package dev.docket.supervisor.workspace.restore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import dev.docket.supervisor.workspace.store.Hold;
import dev.docket.supervisor.workspace.store.Labels;
import dev.docket.supervisor.workspace.store.OwnKeys;
import dev.docket.supervisor.workspace.store.Snapshot;
import dev.docket.supervisor.workspace.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One restore: surveyed when it is made, and carried out on request. */
public final class Restore {
  public static final String FORMAT = "docket/restore/v1";
  public static final String FOLDER = "restores";

  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

  private final Plan plan;
  private final Setting setting;
  private final NavigableMap<String, Step> steps;
  private @Nullable Path record;

  /**
   * Where and how to restore.
   *
   * @param root with its links resolved
   * @param own Docket's files, which no restore touches
   */
  public record Setting(
      Path root, Store store, Set<Path> own, OwnKeys keys, Secrets secrets, boolean force) {}

  public Restore(Plan plan, Setting setting) {
    this.plan = plan;
    this.setting = setting;
    this.steps = Survey.of(plan, setting);
  }

  /**
   * Carries it out. All that will be overwritten or removed is stored, and the record written,
   * before the first path is touched; so even a restore that is killed can be undone.
   */
  @SuppressWarnings("try") // The lock is only held.
  public void apply(DocketDirectory evidence) throws IOException {
    TreeEditor tree = new TreeEditor(setting.root, setting.store);
    try (FileChannel lock = setting.store.lock("restore");
        Hold hold = new Hold(setting.store, "restore", setting.root)) {
      hold.add(
          steps.values().stream()
              .filter(step -> step.outcome().writes())
              .map(Step::found)
              .filter(Objects::nonNull)
              .map(Node::sha256)
              .toList());
      steps.replaceAll((path, step) -> attempt(step, () -> keep(step, tree.file(path))));
      record = unusedName(evidence.folder(FOLDER));
      write(record, hold, false);
      steps
          .descendingMap()
          .replaceAll((path, step) -> step.clears() ? attempt(step, () -> tree.clear(step)) : step);
      steps.replaceAll(
          (path, step) ->
              step.wanted() == null
                  ? step
                  : attempt(step, () -> tree.place(step, requireNonNull(step.wanted()))));
      write(record, hold, true);
    }
  }

  private interface Action {
    void run() throws IOException;
  }

  private static Step attempt(Step step, Action action) {
    try {
      if (step.outcome().writes()) {
        action.run();
      }
      return step;
    } catch (IOException e) {
      return step.ending(Outcome.FAILED, BadInputException.cause(e));
    }
  }

  private void keep(Step step, Path file) throws IOException {
    Node found = step.found();
    if (found != null && found.hasContent()) {
      try (InputStream content = Channels.newInputStream(found.open(file))) {
        if (!setting.store.put(found.sha256(), content, true)) {
          throw new IOException("it changed while the restore was under way");
        }
      }
    }
  }

  private Path unusedName(Path folder) {
    String stem =
        STAMP.format(Instant.now())
            + "-"
            + plan.source()
                .get("docket_number")
                .textOr("")
                .replaceAll("[^\\w-]", "")
                .replaceFirst("(.{40}).*", "$1");
    Path file = folder.resolve(stem + ".json");
    for (int n = 2; Files.exists(file, LinkOption.NOFOLLOW_LINKS); n++) {
      file = folder.resolve(stem + "_" + n + ".json");
    }
    return file;
  }

  private void write(Path file, Hold hold, boolean finished) throws IOException {
    JsonObject json =
        toJson(hold)
            .without("record")
            .put("finished", finished)
            .put("hold", hold.id())
            .put("created_at", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    if (!finished) {
      json.put("exit_code", Json.NULL);
    }
    PrivateFiles.replace(file, out -> out.write((JsonText.pretty(json) + "\n").getBytes(UTF_8)));
  }

  /** The plan and its outcomes as data. */
  public JsonObject toJson() throws IOException {
    return toJson(null);
  }

  private JsonObject toJson(@Nullable Hold hold) throws IOException {
    Secrets secrets = setting.secrets;
    Labels labels = new Labels(secrets, hold);
    List<Json> records = new ArrayList<>();
    for (Step step : steps.values()) {
      records.add(
          labels
              .of(step.path())
              .put("outcome", step.outcome().key())
              .put("found", step.found() == null ? Json.NULL : step.found().toJson())
              .put("wanted", step.wanted() == null ? Json.NULL : step.wanted().toJson())
              .putIfPresent(
                  "reason", step.reason().isEmpty() ? null : secrets.mask(step.reason())));
    }
    return Json.object()
        .putAll(secrets.mask(plan.source()))
        .put("format", FORMAT)
        .put("applied", record != null)
        .put("record", record == null ? null : record.toString())
        .put("root", secrets.mask(Names.spell(setting.root)))
        .put("store", secrets.mask(setting.store.root().toString()))
        .put("force", setting.force)
        .put("records", new Json.Array(records))
        .put("counts", counts())
        .put("not_covered", Snapshot.describe(plan.notCovered(), secrets, Integer.MAX_VALUE))
        .put("exit_code", hasFailures() ? 1 : 0);
  }

  /** How many paths have each outcome. */
  public JsonObject counts() {
    JsonObject counts = Json.object();
    steps
        .values()
        .forEach(
            step ->
                counts.put(step.outcome().key(), counts.get(step.outcome().key()).longOr(0) + 1));
    return counts;
  }

  public boolean hasFailures() {
    return steps.values().stream().anyMatch(step -> step.outcome().isFailure());
  }

  public Collection<Step> steps() {
    return steps.values();
  }

  public Plan plan() {
    return plan;
  }

  public Setting setting() {
    return setting;
  }

  /** Its record; null until it is applied. */
  public @Nullable Path record() {
    return record;
  }
}
