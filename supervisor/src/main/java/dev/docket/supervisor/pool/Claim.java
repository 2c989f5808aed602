package dev.docket.supervisor.pool;

import dev.docket.ledger.price.Money;

/**
 * What a run tells the pool. Amounts count from the run's start, but for {@code least}.
 *
 * @param counted the spend that the pool has acknowledged before
 * @param kept the part of its grant that it may be using, which must stay counted
 * @param wanted the limit that it would like
 * @param least the smallest slice that is of any use
 * @param waiting whether a call waits for the answer
 */
record Claim(
    String holder,
    Money spent,
    Money counted,
    Money kept,
    Money wanted,
    Money least,
    boolean waiting) {}
