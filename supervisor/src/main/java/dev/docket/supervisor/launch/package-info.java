/**
 * Launch adapters: what each coding agent needs, beyond environment variables, to send its calls
 * through the gateway.
 */
@NullMarked
package dev.docket.supervisor.launch;

import org.jspecify.annotations.NullMarked;
