/**
 * Judges a receipt, alone or against its ledger. {@link dev.docket.verify.Verifier} reads both
 * files once and shows them to each check; each check is one small class.
 */
@NullMarked
package dev.docket.verify;

import org.jspecify.annotations.NullMarked;
