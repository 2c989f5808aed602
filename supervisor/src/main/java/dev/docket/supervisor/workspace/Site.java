package dev.docket.supervisor.workspace;

import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.workspace.restore.Restore;
import dev.docket.supervisor.workspace.scan.Index;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.store.Manifest;
import dev.docket.supervisor.workspace.store.OwnKeys;
import dev.docket.supervisor.workspace.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a run works, and where Docket keeps its own things meanwhile.
 *
 * @param signingKey the key that the run signs with, if any
 */
public record Site(
    Path cwd,
    DocketDirectory evidence,
    @Nullable Path signingKey,
    Map<String, String> environment) {
  private static final List<String> EVIDENCE_NAMES =
      List.of(
          "runs",
          "receipts",
          Restore.FOLDER,
          Manifest.FOLDER,
          "latest",
          "latest" + DocketDirectory.RECEIPT_SUFFIX);
  private static final List<String> USER_NAMES = List.of("store", "watching", Index.FOLDER);

  public Path root() {
    return Names.resolved(cwd);
  }

  public DocketDirectory user() {
    return DocketDirectory.ofUser(environment);
  }

  /**
   * Docket's directories by their resolved paths; of one that holds the whole tree, only its own
   * entries.
   */
  public Set<Path> own() {
    Set<Path> own = new HashSet<>();
    add(own, evidence, EVIDENCE_NAMES);
    add(own, user(), USER_NAMES);
    Path ignoreFile = Names.resolved(evidence.root()).resolve(".gitignore");
    if (root().resolve(".gitignore").equals(ignoreFile) && !Files.exists(ignoreFile)) {
      // Docket is about to write it.
      own.add(ignoreFile);
    }
    return own;
  }

  private void add(Set<Path> own, DocketDirectory directory, List<String> names) {
    Path resolved = Names.resolved(directory.root());
    if (root().startsWith(resolved)) {
      names.forEach(name -> own.add(resolved.resolve(name)));
    } else {
      own.add(resolved);
    }
  }

  public OwnKeys keys() throws IOException {
    return new OwnKeys(user(), signingKey);
  }

  public Restore.Setting restoring(Store store, Secrets secrets, boolean force) throws IOException {
    Set<Path> own = own();
    own.add(Names.resolved(store.root()));
    return new Restore.Setting(root(), store, own, keys(), secrets, force);
  }
}
