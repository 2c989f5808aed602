/**
 * The ledger file: appending to its hash chain, keeping it safe while a run lasts, and reading it
 * back.
 */
@NullMarked
package dev.docket.ledger.chain;

import org.jspecify.annotations.NullMarked;
