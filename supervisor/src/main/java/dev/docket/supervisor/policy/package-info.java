/** The policy: its keys, the TOML file that sets them, and the document that a receipt embeds. */
@NullMarked
package dev.docket.supervisor.policy;

import org.jspecify.annotations.NullMarked;
