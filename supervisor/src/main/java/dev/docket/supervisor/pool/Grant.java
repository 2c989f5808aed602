package dev.docket.supervisor.pool;

import dev.docket.ledger.price.Money;
import java.time.Duration;

/**
 * The pool's answer to a {@link Claim}.
 *
 * @param limit what the run's spend and holds may rise to from now on
 * @param granted what is counted for it: the limit, or more while it has more in use
 * @param contended whether another run waits, and can be given nothing
 * @param pace how long the run may go without reporting
 */
record Grant(Money limit, Money granted, boolean contended, Duration pace, Balance pool) {}
