/** JSON values, the strict reader that evidence needs, and the canonical form that is hashed. */
@NullMarked
package dev.docket.ledger.json;

import org.jspecify.annotations.NullMarked;
