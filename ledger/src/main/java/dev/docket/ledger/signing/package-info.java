/** Seals and signatures over a receipt, and the files that hold their keys. */
@NullMarked
package dev.docket.ledger.signing;

import org.jspecify.annotations.NullMarked;
