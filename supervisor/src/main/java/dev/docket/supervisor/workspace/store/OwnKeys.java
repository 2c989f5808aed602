package dev.docket.supervisor.workspace.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.supervisor.workspace.scan.Node;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows Docket's keys by name and by content, so that no copy, link or new name gets one stored.
 */
public final class OwnKeys {
  private static final int LARGEST = 1 << 14;
  private static final String SEAL = "seal.key";
  private static final Set<String> NAMES = Set.of(SEAL, "docket-signing.key");

  /** An Ed25519 private key in PEM: its algorithm's identifier always has this spelling. */
  private static final Pattern SIGNING_KEY =
      Pattern.compile("PRIVATE KEY-----\\s*M[\\w+/]{7}BQYDK2Vw");

  private final List<String> contents = new ArrayList<>();

  /**
   * Learns the keys.
   *
   * @param signingKey the key that this run signs with, if any
   */
  public OwnKeys(DocketDirectory user, @Nullable Path signingKey) throws IOException {
    for (Path key :
        Stream.of(user.root().resolve(SEAL), signingKey).filter(Objects::nonNull).toList()) {
      if (Files.isRegularFile(key) && Files.isReadable(key) && Files.size(key) > 0) {
        contents.add(new String(Files.readAllBytes(key), ISO_8859_1).strip());
      }
    }
  }

  public boolean include(Path file, Node node) throws IOException {
    if (node.type() != Node.Type.FILE || node.size() > LARGEST) {
      return false;
    }
    try (InputStream in = Channels.newInputStream(node.open(file))) {
      String text = new String(in.readNBytes((int) node.size()), ISO_8859_1);
      return NAMES.contains(String.valueOf(file.getFileName()))
          || contents.contains(text.strip())
          || (text.contains("PRIVATE KEY") && SIGNING_KEY.matcher(text).find());
    }
  }
}
