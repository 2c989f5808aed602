package dev.docket.ledger.merkle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.Sha256;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class MerkleTreeTest {
  /** The definition in RFC 6962: split at the largest power of two below the size. */
  private static byte[] root(List<byte[]> leaves) {
    if (leaves.size() == 1) {
      return MerkleTree.leaf(leaves.get(0));
    }
    int split = Integer.highestOneBit(leaves.size() - 1);
    return MerkleTree.parent(
        root(leaves.subList(0, split)), root(leaves.subList(split, leaves.size())));
  }

  @Property(seed = "2", tries = 100)
  void rootsFollowTheRfcAndEachProofFitsOnlyItsOwnLeaf(
      @ForAll @IntRange(min = 1, max = 200) int size, @ForAll @IntRange(max = 200) int provable) {
    List<byte[]> leaves =
        IntStream.range(0, size).mapToObj(i -> Sha256.of(new byte[] {(byte) i}, 0, 1)).toList();
    MerkleTree tree = new MerkleTree(provable);
    leaves.forEach(tree::add);

    assertThat(tree.root()).isEqualTo(Sha256.spell(root(leaves)));
    assertThat(tree.canProve()).isEqualTo(size <= provable);
    for (int i = 0; tree.canProve() && i < size; i++) {
      InclusionProof proof = InclusionProof.from(tree.prove(i).toJson());
      assertThat(proof.proves(Sha256.spell(leaves.get(i)), tree.root())).isTrue();
      assertThat(proof.proves(Sha256.spell(leaves.get((i + 1) % size)), tree.root()))
          .isEqualTo(size == 1);
    }
  }
}
