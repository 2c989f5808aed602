/**
 * Stand-ins for a provider and an agent, and the demonstrations and drills that are built from
 * them.
 */
@NullMarked
package dev.docket.supervisor.drill;

import org.jspecify.annotations.NullMarked;
