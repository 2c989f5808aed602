/**
 * Text that comes from users and agents: matching it, masking secrets in it and printing it safely.
 */
@NullMarked
package dev.docket.ledger.text;

import org.jspecify.annotations.NullMarked;
