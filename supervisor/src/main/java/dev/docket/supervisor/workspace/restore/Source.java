package dev.docket.supervisor.workspace.restore;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.workspace.event.FileChanged;
import dev.docket.supervisor.workspace.event.TreeRead;
import dev.docket.supervisor.workspace.scan.Change;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import dev.docket.supervisor.workspace.store.Hold;
import dev.docket.supervisor.workspace.store.Labels;
import dev.docket.supervisor.workspace.store.Manifest;
import dev.docket.supervisor.workspace.store.Store;
import dev.docket.verify.LedgerSearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/**
 * A plan read from disk.
 *
 * @param root the tree that the store knows it to be of; null if the documents disagree about it
 * @param evidence where the restore's record goes
 */
public record Source(Plan plan, @Nullable Path root, DocketDirectory evidence) {
  /**
   * The plan that undoes a run, once its chain, receipt and manifest have been held against each
   * other.
   *
   * @param evidence null for the directory that holds the ledger's {@code runs/}
   */
  public static Source ofRun(
      Path receiptFile, @Nullable Path ledgerFile, @Nullable DocketDirectory evidence, Store store)
      throws IOException, RestoreRefusedException {
    Json receipt = ReceiptFile.summaryOf(receiptFile);
    if (receipt.get("format").is(Restore.FORMAT)) {
      throw new BadInputException(receiptFile + " is the record of a restore; pass it with --undo");
    }
    Path ledger = ledgerFile != null ? ledgerFile : findLedger(receiptFile, receipt, evidence);
    List<Entry> events = new ArrayList<>();
    Set<String> types =
        Set.of(SessionStart.TYPE, TreeRead.TYPE, FileChanged.TYPE, FileChanged.DIRECTORY_TYPE);
    LedgerFacts facts =
        LedgerReader.read(
            ledger,
            event -> {
              if (types.contains(event.type()) && !Asserted.marks(event.data())) {
                events.add(event);
              }
            });
    if (facts.broken() != null) {
      throw new RestoreRefusedException("the chain of " + ledger + " is " + facts.broken());
    } else if (!receipt.get("ledger").get("file_sha256").is(facts.fileSha256())) {
      throw new RestoreRefusedException(
          ledger + " is not the ledger that the receipt was made from");
    }
    Json contents = phase(events, "contents");
    if (!contents.exists()) {
      throw new BadInputException(
          "this run took no snapshot, so it cannot be undone; start runs with --snapshot");
    }
    if (Series.of(receipt).continues() && !receipt.get("session").get("recovered").isTrue()) {
      throw new BadInputException(
          "a rotated run's changes are in its last segment, and this one is followed by "
              + Printable.shorten(Series.of(receipt).next().get("docket_number").textOr(""), 80)
              + "; `docket ls` lists them");
    }
    DocketDirectory directory = evidence != null ? evidence : holding(ledger, "runs");
    Path root = held(store, contents);
    Manifest manifest = manifest(contents, directory, store);
    JsonObject source =
        Json.object()
            .put("docket_number", receipt.get("docket_number").textOr(""))
            .put("session_id", receipt.get("session").get("id").textOr(""))
            .put("receipt", receiptFile.toString())
            .put("ledger", ledger.toString());
    Json after = phase(events, "after");
    Map<String, String> unread = new HashMap<>();
    after
        .get("unread")
        .items()
        .forEach(gap -> unread.put(gap.get("path").textOr(""), gap.get("reason").textOr("")));
    Plan plan =
        after.exists()
            ? Plan.ofChanges(
                changes(events, store),
                manifest,
                unread,
                after.get("overlapping_runs").longOr(0),
                source)
            : Plan.ofManifest(manifest, source);
    Json cwd = manifest.header().get("cwd");
    boolean agreed =
        cwd.equals(receipt.get("session").get("cwd"))
            && cwd.equals(events.get(0).data().get("cwd"));
    return new Source(plan, agreed && !isCopy(contents, root, directory) ? root : null, directory);
  }

  /** The plan that brings back what a restore overwrote or removed. */
  public static Source ofRestore(Path recordFile, @Nullable DocketDirectory evidence, Store store)
      throws IOException, RestoreRefusedException {
    if (Files.exists(recordFile) && !Files.isRegularFile(recordFile)) {
      throw new BadInputException(recordFile + " is not a regular file");
    }
    List<Change> changes = new ArrayList<>();
    JsonObject record = Json.object();
    // The paths are read one by one, since they can be more than one JSON value may hold.
    try (JsonReader reader = JsonReader.open(Files.newInputStream(recordFile))) {
      boolean object = reader.next() == JsonToken.START_OBJECT;
      while (object && reader.next() != JsonToken.END_OBJECT) {
        String name = reader.name();
        if (reader.next() != JsonToken.START_ARRAY) {
          record.put(name, reader.value());
          continue;
        }
        while (reader.next() != JsonToken.END_ARRAY) {
          reader.forget();
          Json step = reader.value();
          // A failed step may have got half-way; one that had found nothing has nothing to bring
          // back.
          if (Stream.of(Outcome.values())
              .anyMatch(
                  outcome ->
                      step.get("outcome").is(outcome.key())
                          && (outcome.writes()
                              || (outcome == Outcome.FAILED && !step.get("found").isNothing())))) {
            changes.add(
                new Change(
                    Labels.pathOf(step, store),
                    Node.from(step.get("found")),
                    Node.from(step.get("wanted"))));
          }
        }
      }
    }
    if (!record.get("format").is(Restore.FORMAT)) {
      throw new BadInputException(
          recordFile + " is not the record of a restore; those are in .docket/restores/");
    }
    JsonObject source =
        Json.object()
            .put("docket_number", record.get("docket_number").textOr(""))
            .put("session_id", record.get("session_id").textOr(""))
            .put("undoes", recordFile.toString());
    return new Source(
        new Plan(changes, Map.of(), null, source),
        held(store, record),
        evidence != null ? evidence : holding(recordFile, Restore.FOLDER));
  }

  private static Path findLedger(Path file, Json receipt, @Nullable DocketDirectory evidence)
      throws IOException {
    String session = receipt.get("session").get("id").textOr("");
    Path found =
        evidence != null && session.matches("\\w+")
            ? evidence.ledger(session)
            : LedgerSearch.find(file, receipt);
    if (found == null) {
      throw new BadInputException("no ledger was found near " + file + "; pass it with --ledger");
    }
    return found;
  }

  private static DocketDirectory holding(Path file, String folder) {
    Path parent = file.resolveSibling(".").normalize();
    return new DocketDirectory(
        parent.toAbsolutePath().endsWith(folder) ? parent.resolve("..").normalize() : parent);
  }

  /** Whether the evidence came along with a copy of its tree, which the user may mean instead. */
  private static boolean isCopy(Json contents, Path root, DocketDirectory directory) {
    return contents.get("evidence_in_tree").isTrue()
        && !Names.resolved(directory.root()).startsWith(root);
  }

  private static Json phase(List<Entry> events, String phase) {
    return events.stream()
        .filter(event -> event.is(TreeRead.TYPE) && event.data().get("phase").is(phase))
        .map(Entry::data)
        .findFirst()
        .orElse(Json.ABSENT);
  }

  private static Path held(Store store, Json holder) throws IOException, RestoreRefusedException {
    Path root = Hold.rootOf(store, holder.get("hold").textOr(""));
    if (root == null) {
      throw new RestoreRefusedException(
          "its contents are not in "
              + store.root()
              + ": `docket gc` removed them, or they are in another store (--snapshot-store)");
    }
    return root;
  }

  private static Manifest manifest(Json contents, DocketDirectory directory, Store store)
      throws IOException, RestoreRefusedException {
    String sha256 = contents.get("manifest_sha256").textOr("");
    Path file =
        directory
            .root()
            .resolve(Manifest.FOLDER)
            .resolve(Manifest.fileName(contents.get("hold").textOr("")));
    if (!Files.isRegularFile(file)) {
      return Manifest.parse(store.read(sha256), store);
    } else if (!Sha256.hex(file).equals(sha256)) {
      throw new RestoreRefusedException(
          file
              + " is not the manifest that the ledger recorded; remove it to use the store's copy");
    }
    return Manifest.parse(Files.readAllBytes(file), store);
  }

  /** A file that became a directory, or the reverse, has two events and is one change. */
  private static List<Change> changes(List<Entry> events, Store store) throws IOException {
    Map<String, Change> changes = new HashMap<>();
    for (Entry event : events) {
      if (event.is(FileChanged.TYPE) || event.is(FileChanged.DIRECTORY_TYPE)) {
        String path = Labels.pathOf(event.data(), store);
        changes.merge(
            path,
            FileChanged.read(path, event.data()),
            (a, b) ->
                new Change(
                    path,
                    a.before() != null ? a.before() : b.before(),
                    a.after() != null ? a.after() : b.after()));
      }
    }
    return List.copyOf(changes.values());
  }
}
