/** Money, usage itemised by kind, and the tables that turn one into the other. */
@NullMarked
package dev.docket.ledger.price;

import org.jspecify.annotations.NullMarked;
