package dev.docket.supervisor.workspace;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.workspace.scan.TreeTooLargeException;
import dev.docket.supervisor.workspace.store.Presence;
import dev.docket.supervisor.workspace.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** A run's view of its working directory. */
public interface Workspace {
  /** For a run that watches no files. If its policy counts on that, the receipt says so. */
  static Workspace none(Policy policy) {
    boolean expected =
        WatchedTree.takesSnapshot(policy) || !policy.get(Keys.FILES_DENY_WRITE).isEmpty();
    return new Unwatched(
        expected
            ? "This kind of run watches no files, so it took no snapshot and did not check"
                + " deny_write."
            : null,
        null);
  }

  /**
   * Reads the tree, and takes the snapshot if the policy asks for one. It writes no evidence yet.
   *
   * @throws BadInputException if the policy asks for something that cannot be given
   */
  static Workspace open(Site site, Policy policy, Secrets secrets) {
    Presence presence;
    try {
      presence = new Presence(site.user(), site.root());
    } catch (IOException e) {
      // A home that cannot be written holds no snapshot either, so no restore depends on this.
      presence = null;
    }
    try {
      return new WatchedTree(site, policy, secrets, presence);
    } catch (TreeTooLargeException e) {
      String problem = secrets.mask(site.cwd() + " is too large to watch: " + e.getMessage());
      String advice =
          "Run in a smaller directory, or narrow it with watch or ignore under [files] in a policy";
      if (WatchedTree.takesSnapshot(policy) || !policy.get(Keys.FILES_DENY_WRITE).isEmpty()) {
        throw new BadInputException(
            problem + ". A snapshot and deny_write need it watched. " + advice);
      }
      return new Unwatched(
          "No file change was recorded, since " + problem + ". " + advice + ".", presence);
    } catch (UncheckedIOException e) {
      throw unwritable(site, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw unwritable(site, e);
    }
  }

  private static BadInputException unwritable(Site site, IOException e) {
    return new BadInputException(
        "cannot write the snapshot in "
            + Store.of(site.user()).root()
            + ": "
            + BadInputException.cause(e)
            + "; set DOCKET_HOME to a directory with room");
  }

  /** The policy with what Docket leaves out of its own accord added to {@code ignore}. */
  Policy effective(Policy policy);

  /** The outermost paths that fell under {@code deny_write} before the run. */
  default List<Path> denied() {
    return List.of();
  }

  /** Records the state before the run. */
  void begin(Journal journal);

  /**
   * Records what changed, and rolls it back if a cap was crossed and the policy says so. A fault is
   * disclosed, and never costs the run its receipt.
   */
  void finish(Journal journal, String docketNumber, boolean breached);
}
