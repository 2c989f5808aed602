/**
 * What a run's events suggest changing, and how two runs differ. None of it is evidence, so later
 * releases may improve it.
 */
@NullMarked
package dev.docket.ledger.finding;

import org.jspecify.annotations.NullMarked;
