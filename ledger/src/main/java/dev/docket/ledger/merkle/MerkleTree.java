package dev.docket.ledger.merkle;

import dev.docket.ledger.json.Sha256;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tree that grows leaf by leaf. It keeps every node while it is small enough to give proofs, and
 * after that only the one unpaired node of each level.
 */
public final class MerkleTree {
  private final int provableSize;
  private final List<List<byte[]>> levels = new ArrayList<>();
  private long size;

  public MerkleTree(int provableSize) {
    this.provableSize = provableSize;
  }

  public void add(byte[] eventHash) {
    size++;
    byte[] node = leaf(eventHash);
    for (int level = 0; ; level++) {
      if (level == levels.size()) {
        levels.add(new ArrayList<>());
      }
      List<byte[]> nodes = levels.get(level);
      nodes.add(node);
      if ((size >> level & 1) == 1) {
        return;
      }
      node = parent(nodes.get(nodes.size() - 2), node);
      if (!canProve()) {
        nodes.clear();
      }
    }
  }

  public boolean canProve() {
    return size <= provableSize;
  }

  public String root() {
    byte[] root = edge(levels.size());
    return root == null ? Sha256.hex(new byte[0]) : Sha256.spell(root);
  }

  /** The proof for the leaf at an index, from the leaf upwards. */
  public InclusionProof prove(int index) {
    List<InclusionProof.Step> steps = new ArrayList<>();
    for (int level = 0; level < levels.size(); level++) {
      List<byte[]> nodes = levels.get(level);
      int sibling = (index >> level) ^ 1;
      byte[] hash =
          sibling < nodes.size()
              ? nodes.get(sibling)
              : sibling == nodes.size() ? edge(level) : null;
      if (hash != null) {
        steps.add(new InclusionProof.Step(sibling % 2 == 0, Sha256.spell(hash)));
      }
    }
    return new InclusionProof(steps);
  }

  /** The node over the leaves at the right edge that do not fill a subtree of this height. */
  private byte @Nullable [] edge(int height) {
    byte[] node = null;
    for (int level = 0; level < height; level++) {
      if ((size >> level & 1) == 1) {
        List<byte[]> nodes = levels.get(level);
        byte[] unpaired = nodes.get(nodes.size() - 1);
        node = node == null ? unpaired : parent(unpaired, node);
      }
    }
    return node;
  }

  static byte[] leaf(byte[] eventHash) {
    byte[] input = new byte[33];
    System.arraycopy(eventHash, 0, input, 1, 32);
    return Sha256.of(input, 0, input.length);
  }

  static byte[] parent(byte[] left, byte[] right) {
    byte[] input = new byte[65];
    input[0] = 1;
    System.arraycopy(left, 0, input, 1, 32);
    System.arraycopy(right, 0, input, 33, 32);
    return Sha256.of(input, 0, input.length);
  }
}
