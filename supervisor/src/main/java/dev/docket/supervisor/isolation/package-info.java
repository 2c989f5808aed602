/** Runs a command in Linux namespaces, on bubblewrap, with the gateway as its only network. */
@NullMarked
package dev.docket.supervisor.isolation;

import org.jspecify.annotations.NullMarked;
