/**
 * The receipt: a streaming fold of the ledger, the file that holds it, and where such files are
 * kept.
 */
@NullMarked
package dev.docket.ledger.receipt;

import org.jspecify.annotations.NullMarked;
