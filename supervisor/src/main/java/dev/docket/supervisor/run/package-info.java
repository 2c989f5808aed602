/** A run, from its options to its receipt, and the recovery of one whose supervisor died. */
@NullMarked
package dev.docket.supervisor.run;

import org.jspecify.annotations.NullMarked;
