/**
 * Budgets that many runs share. {@code Pool} has the rules, a {@code PoolStore} keeps it and
 * changes it atomically, and {@code Drawing} is one run's side.
 */
@NullMarked
package dev.docket.supervisor.pool;

import org.jspecify.annotations.NullMarked;
