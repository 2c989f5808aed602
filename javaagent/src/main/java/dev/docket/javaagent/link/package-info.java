/** The agent's side of the gateway: which requests go there, and what else it is told. */
@NullMarked
package dev.docket.javaagent.link;

import org.jspecify.annotations.NullMarked;
