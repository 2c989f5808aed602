/** The RFC 6962 tree over event hashes, and its inclusion proofs. */
@NullMarked
package dev.docket.ledger.merkle;

import org.jspecify.annotations.NullMarked;
