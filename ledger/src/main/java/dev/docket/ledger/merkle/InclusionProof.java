package dev.docket.ledger.merkle;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The siblings on the way from a leaf to the root. */
public record InclusionProof(List<Step> steps) {
  private static final Pattern HASH = Pattern.compile("[0-9a-fA-F]{64}");

  /** One sibling, and the side on which it stands. */
  public record Step(boolean left, String hash) {}

  /** The proof that a {@code merkle_path} spells, or null if it is malformed. */
  public static @Nullable InclusionProof from(Json path) {
    List<Step> steps = new ArrayList<>();
    for (Json step : path.items()) {
      Json side = step.get("side");
      String hash = step.get("hash").textOr("");
      if (!(side.is("left") || side.is("right")) || !HASH.matcher(hash).matches()) {
        return null;
      }
      steps.add(new Step(side.is("left"), hash));
    }
    return path instanceof Json.Array ? new InclusionProof(steps) : null;
  }

  public boolean proves(String eventHash, String root) {
    if (!HASH.matcher(eventHash).matches()) {
      return false;
    }
    byte[] node = MerkleTree.leaf(HexFormat.of().parseHex(eventHash));
    for (Step step : steps) {
      byte[] sibling = HexFormat.of().parseHex(step.hash());
      node = step.left() ? MerkleTree.parent(sibling, node) : MerkleTree.parent(node, sibling);
    }
    return Sha256.spell(node).equalsIgnoreCase(root);
  }

  public Json toJson() {
    return Json.array(
        steps,
        step -> Json.object().put("hash", step.hash()).put("side", step.left() ? "left" : "right"));
  }
}
