/** What can be written in a ledger: one record for each type of event. */
@NullMarked
package dev.docket.ledger.event;

import org.jspecify.annotations.NullMarked;
