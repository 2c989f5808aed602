/** What Docket prints for people: run summaries, verdicts and price lists. */
@NullMarked
package dev.docket.supervisor.report;

import org.jspecify.annotations.NullMarked;
